from rocwise.stats.effective_size import FN, FP, TN, TP  # noqa
