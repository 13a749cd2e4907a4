"""Every work that rocwise cites: in a paper's methods, in docstrings and in the manual."""

from typing import NamedTuple, Self


class Reference(NamedTuple):
    """A published work.

    Attributes:
        authors: Each family name with its initials, as "DeLong ER, DeLong DM".
        source: The journal's full name, or the proceedings.
        doi: Empty unless a public source gave it for this very work.
    """

    authors: str
    year: int
    title: str
    source: str
    volume: str = ""
    pages: str = ""
    doi: str = ""

    @property
    def text(self) -> str:
        """In the Vancouver style of medical journals.

        >>> YOUDEN_1950.text.partition(" doi")[0]
        'Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3:32–35.'
        """
        volume = self.volume and f";{self.volume}"
        pages = self.pages and f":{self.pages.replace('-', '–')}"
        parts = (self.authors, self.title, self.source, f"{self.year}{volume}{pages}")
        text = " ".join(part if part.endswith((".", "?")) else f"{part}." for part in parts)
        return f"{text} doi:{self.doi}" if self.doi else text


class Cited(str):
    """A sentence with the works that it rests on. They are beside its text, never in it."""

    references: tuple[Reference, ...]

    def __new__(cls, sentence: str, *references: Reference) -> Self:
        cited = super().__new__(cls, sentence)
        cited.references = tuple(dict.fromkeys((*references_of(sentence), *references)))
        return cited


def references_of(sentence: str) -> tuple[Reference, ...]:
    """What a sentence cites.

    >>> [each.year for each in references_of(Cited("Holm's method was used.", HOLM_1979))]
    [1979]
    """
    return sentence.references if isinstance(sentence, Cited) else ()


# fmt: off
AALEN_1978 = Reference("Aalen OO, Johansen S", 1978,
    "An empirical transition matrix for non-homogeneous Markov chains based on censored "
    "observations",
    "Scandinavian Journal of Statistics", "5", "141-150")
BLANCHE_2013 = Reference("Blanche P, Dartigues JF, Jacqmin-Gadda H", 2013,
    "Estimating and comparing time-dependent areas under receiver operating characteristic curves "
    "for censored event times with competing risks",
    "Statistics in Medicine", "32", "5381-5397")
BOSSUYT_2015 = Reference("Bossuyt PM, Reitsma JB, Bruns DE, et al", 2015,
    "STARD 2015: an updated list of essential items for reporting diagnostic accuracy studies",
    "BMJ", "351", "h5527")
BRIER_1950 = Reference("Brier GW", 1950,
    "Verification of forecasts expressed in terms of probability",
    "Monthly Weather Review", "78", "1-3")
BUDERER_1996 = Reference("Buderer NM", 1996,
    "Statistical methodology: I. Incorporating the prevalence of disease into the sample size "
    "calculation for sensitivity and specificity",
    "Academic Emergency Medicine", "3", "895-900")
COX_1958 = Reference("Cox DR", 1958,
    "Two further applications of a model for binary regression",
    "Biometrika", "45", "562-565")
DAVIS_2006 = Reference("Davis J, Goadrich M", 2006,
    "The relationship between precision-recall and ROC curves",
    "Proceedings of the 23rd International Conference on Machine Learning", "", "233-240")
DELONG_1988 = Reference("DeLong ER, DeLong DM, Clarke-Pearson DL", 1988,
    "Comparing the areas under two or more correlated receiver operating characteristic curves: a "
    "nonparametric approach",
    "Biometrics", "44", "837-845")
DEMLER_2012 = Reference("Demler OV, Pencina MJ, D'Agostino RB", 2012,
    "Misuse of DeLong test to compare AUCs for nested models",
    "Statistics in Medicine", "31", "2577-2587")
DIMITRIADIS_2021 = Reference("Dimitriadis T, Gneiting T, Jordan AI", 2021,
    "Stable reliability diagrams for probabilistic classifiers",
    "Proceedings of the National Academy of Sciences", "118", "e2016191118")
DORFMAN_1969 = Reference("Dorfman DD, Alf E", 1969,
    "Maximum-likelihood estimation of parameters of signal-detection theory and determination of "
    "confidence intervals: rating-method data",
    "Journal of Mathematical Psychology", "6", "487-496")
DURRLEMAN_1989 = Reference("Durrleman S, Simon R", 1989,
    "Flexible regression models with cubic splines",
    "Statistics in Medicine", "8", "551-561")
EFRON_1983 = Reference("Efron B", 1983,
    "Estimating the error rate of a prediction rule: improvement on cross-validation",
    "Journal of the American Statistical Association", "78", "316-331")
EFRON_1987 = Reference("Efron B", 1987,
    "Better bootstrap confidence intervals",
    "Journal of the American Statistical Association", "82", "171-185")
FAWCETT_2006 = Reference("Fawcett T", 2006,
    "An introduction to ROC analysis",
    "Pattern Recognition Letters", "27", "861-874")
FIRTH_1993 = Reference("Firth D", 1993,
    "Bias reduction of maximum likelihood estimates",
    "Biometrika", "80", "27-38")
HAND_2001 = Reference("Hand DJ, Till RJ", 2001,
    "A simple generalisation of the area under the ROC curve for multiple class classification "
    "problems",
    "Machine Learning", "45", "171-186")
HANLEY_1982 = Reference("Hanley JA, McNeil BJ", 1982,
    "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
    "Radiology", "143", "29-36")
HARRELL_1982 = Reference("Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA", 1982,
    "Evaluating the yield of medical tests",
    "JAMA", "247", "2543-2546")
HARRELL_1996 = Reference("Harrell FE, Lee KL, Mark DB", 1996,
    "Multivariable prognostic models: issues in developing models, evaluating assumptions and "
    "adequacy, and measuring and reducing errors",
    "Statistics in Medicine", "15", "361-387")
HARRIS_2020 = Reference("Harris CR, Millman KJ, van der Walt SJ, et al", 2020,
    "Array programming with NumPy",
    "Nature", "585", "357-362")
HEAGERTY_2000 = Reference("Heagerty PJ, Lumley T, Pepe MS", 2000,
    "Time-dependent ROC curves for censored survival data and a diagnostic marker",
    "Biometrics", "56", "337-344")
HESTERBERG_2015 = Reference("Hesterberg TC", 2015,
    "What teachers should know about the bootstrap: resampling in the undergraduate statistics "
    "curriculum",
    "The American Statistician", "69", "371-386")
HILLIS_2007 = Reference("Hillis SL", 2007,
    "A comparison of denominator degrees of freedom methods for multiple observer ROC analysis",
    "Statistics in Medicine", "26", "596-619")
HOLM_1979 = Reference("Holm S", 1979,
    "A simple sequentially rejective multiple test procedure",
    "Scandinavian Journal of Statistics", "6", "65-70")
JANES_2009 = Reference("Janes H, Pepe MS", 2009,
    "Adjusting for covariate effects on classification accuracy using the covariate-adjusted "
    "receiver operating characteristic curve",
    "Biometrika", "96", "371-382")
KAPLAN_1958 = Reference("Kaplan EL, Meier P", 1958,
    "Nonparametric estimation from incomplete observations",
    "Journal of the American Statistical Association", "53", "457-481")
KATZ_1978 = Reference("Katz D, Baptista J, Azen SP, Pike MC", 1978,
    "Obtaining confidence intervals for the risk ratio in cohort studies",
    "Biometrics", "34", "469-474")
KOSINSKI_2013 = Reference("Kosinski AS", 2013,
    "A weighted generalized score statistic for comparison of predictive values of diagnostic "
    "tests",
    "Statistics in Medicine", "32", "964-977")
LEDELL_2015 = Reference("LeDell E, Petersen M, van der Laan M", 2015,
    "Computationally efficient confidence intervals for cross-validated area under the ROC curve "
    "estimates",
    "Electronic Journal of Statistics", "9", "1583-1607")
LEISENRING_2000 = Reference("Leisenring W, Alonzo T, Pepe MS", 2000,
    "Comparisons of predictive values of binary medical diagnostic tests for paired designs",
    "Biometrics", "56", "345-351")
MANKU_1998 = Reference("Manku GS, Rajagopalan S, Lindsay BG", 1998,
    "Approximate medians and other quantiles in one pass and with limited memory",
    "ACM SIGMOD Record", "27", "426-435")
MANN_1947 = Reference("Mann HB, Whitney DR", 1947,
    "On a test of whether one of two random variables is stochastically larger than the other",
    "Annals of Mathematical Statistics", "18", "50-60")
MARTIN_1997 = Reference("Martin A, Doddington G, Kamm T, Ordowski M, Przybocki M", 1997,
    "The DET curve in assessment of detection task performance",
    "Proceedings of Eurospeech", "", "1895-1898")
MCCLISH_1989 = Reference("McClish DK", 1989,
    "Analyzing a portion of the ROC curve",
    "Medical Decision Making", "9", "190-195")
MCNEMAR_1947 = Reference("McNemar Q", 1947,
    "Note on the sampling error of the difference between correlated proportions or percentages",
    "Psychometrika", "12", "153-157")
NEWCOMBE_1998 = Reference("Newcombe RG", 1998,
    "Improved confidence intervals for the difference between binomial proportions based on "
    "paired data",
    "Statistics in Medicine", "17", "2635-2650")
NEWCOMBE_2006 = Reference("Newcombe RG", 2006,
    "Confidence intervals for an effect size measure based on the Mann-Whitney statistic. Part 2: "
    "asymptotic methods and evaluation",
    "Statistics in Medicine", "25", "559-573")
NEWCOMBE_INDEPENDENT_1998 = Reference("Newcombe RG", 1998,
    "Interval estimation for the difference between independent proportions: comparison of eleven "
    "methods",
    "Statistics in Medicine", "17", "873-890")
OBUCHOWSKI_1997 = Reference("Obuchowski NA", 1997,
    "Nonparametric analysis of clustered ROC curve data",
    "Biometrics", "53", "567-578")
OBUCHOWSKI_LIEBER_2004 = Reference("Obuchowski NA, Lieber ML, Wians FH", 2004,
    "ROC curves in Clinical Chemistry: uses, misuses, and possible solutions",
    "Clinical Chemistry", "50", "1118-1125")
OBUCHOWSKI_MCCLISH_1997 = Reference("Obuchowski NA, McClish DK", 1997,
    "Sample size determination for diagnostic accuracy studies involving binormal ROC curve "
    "indices",
    "Statistics in Medicine", "16", "1529-1542")
OBUCHOWSKI_ROCKETTE_1995 = Reference("Obuchowski NA, Rockette HE", 1995,
    "Hypothesis testing of diagnostic accuracy for multiple readers and multiple tests: an ANOVA "
    "approach with dependent observations",
    "Communications in Statistics - Simulation and Computation", "24", "285-308")
ROE_1997 = Reference("Roe CA, Metz CE", 1997,
    "Dorfman-Berbaum-Metz method for statistical analysis of multireader, multimodality receiver "
    "operating characteristic data: validation with computer simulation",
    "Academic Radiology", "4", "298-303")
SIMEL_1991 = Reference("Simel DL, Samsa GP, Matchar DB", 1991,
    "Likelihood ratios with confidence: sample size estimation for diagnostic test studies",
    "Journal of Clinical Epidemiology", "44", "763-770")
TANGO_1998 = Reference("Tango T", 1998,
    "Equivalence test and confidence interval for the difference in proportions for the "
    "paired-sample design",
    "Statistics in Medicine", "17", "891-908")
THIELE_2021 = Reference("Thiele C, Hirschfeld G", 2021,
    "cutpointr: improved estimation and validation of optimal cutpoints in R",
    "Journal of Statistical Software", "98", "1-27")
UNO_2007 = Reference("Uno H, Cai T, Tian L, Wei LJ", 2007,
    "Evaluating prediction rules for t-year survivors with censored regression models",
    "Journal of the American Statistical Association", "102", "527-537")
UNO_2011 = Reference("Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ", 2011,
    "On the C-statistics for evaluating overall adequacy of risk prediction procedures with "
    "censored survival data",
    "Statistics in Medicine", "30", "1105-1117")
VAN_CALSTER_2016 = Reference(
    "Van Calster B, Nieboer D, Vergouwe Y, De Cock B, Pencina MJ, Steyerberg EW", 2016,
    "A calibration hierarchy for risk models was defined: from utopia to empirical data",
    "Journal of Clinical Epidemiology", "74", "167-176")
VENKATRAMAN_1996 = Reference("Venkatraman ES, Begg CB", 1996,
    "A distribution-free procedure for comparing receiver operating characteristic curves from a "
    "paired experiment",
    "Biometrika", "83", "835-848")
VENKATRAMAN_2000 = Reference("Venkatraman ES", 2000,
    "A permutation test to compare receiver operating characteristic curves",
    "Biometrics", "56", "1134-1138")
VICKERS_2006 = Reference("Vickers AJ, Elkin EB", 2006,
    "Decision curve analysis: a novel method for evaluating prediction models",
    "Medical Decision Making", "26", "565-574")
WILSON_1927 = Reference("Wilson EB", 1927,
    "Probable inference, the law of succession, and statistical inference",
    "Journal of the American Statistical Association", "22", "209-212")
WORSLEY_1982 = Reference("Worsley KJ", 1982,
    "An improved Bonferroni inequality and applications",
    "Biometrika", "69", "297-302")
YOUDEN_1950 = Reference("Youden WJ", 1950,
    "Index for rating diagnostic tests",
    "Cancer", "3", "32-35")
ZOU_2008 = Reference("Zou GY, Donner A", 2008,
    "Construction of confidence limits about effect measures: a general approach",
    "Statistics in Medicine", "27", "1693-1702")
# fmt: on
