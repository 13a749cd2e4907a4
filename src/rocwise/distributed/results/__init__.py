"""From what the passes find to the results that rocwise gives in memory."""
