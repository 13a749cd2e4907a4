"""The sample-size planner's form, which asks the command's own questions."""

from rocwise.app.form import wording
from rocwise.app.form.base import Form
from rocwise.app.form.controls import Choices
from rocwise.app.form.layout import Branch
from rocwise.cli.planning import Answer
from rocwise.cli.sample_size import COMMAND, planned
from rocwise.errors import InputError
from rocwise.message import Lang, Message

_OPTIONS = {each.name: each for each in COMMAND.options}
_MIX = ("prevalence", "negatives_per_positive")
_TEST = (*_MIX, "power", "alpha", "one_sided")
_RATES = ("sensitivity", "specificity")
# Each question, and what it cannot do without besides one of its `asked_by`.
_QUESTIONS = {
    Branch("auc", Message("Show that a marker is better than chance"),
           ("auc", "null_auc", *_TEST), ("auc",)): (),
    Branch("paired", Message("Compare two markers in the same patients"),
           ("auc", "baseline_auc", "correlation", "margin", *_TEST), ("auc",)):
        ("baseline_auc", "correlation"),
    Branch("width", Message("Estimate an AUC precisely"),
           ("auc", "width", *_MIX, "alpha"), ("auc",)): ("width",),
    Branch("rates", Message("Estimate a sensitivity or a specificity precisely"),
           (*_RATES, "width", "prevalence", "alpha"), _RATES): ("width",),
    Branch("at_hand", Message("See what the patients at hand can show"),
           ("n_positive", "n_negative", "auc", "alpha", "one_sided"), ("n_positive",)):
        ("n_negative",),
}  # fmt: skip


class PlannerForm(Form):
    questions = (*_QUESTIONS,)

    def __init__(self, choices: Choices, lang: Lang) -> None:
        super().__init__(_OPTIONS, wording.PLANNER, choices, lang)
        self.question = self.chosen("question", self.questions)
        self.take_branch(self.question)
        for name in _QUESTIONS[self.question]:
            if name not in self.options:
                self.ask(name)
        self.answer: Answer | None = None
        try:
            if not (self.error or self.to_do):
                self.answer = planned(dict(self.options), lang)
        except InputError as error:
            self.refuse(error)
