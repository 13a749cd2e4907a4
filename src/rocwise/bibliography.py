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
    "Statistics in Medicine", "32", "5381-5397", "10.1002/sim.5958")
BOSSUYT_2015 = Reference("Bossuyt PM, Reitsma JB, Bruns DE, et al", 2015,
    "STARD 2015: an updated list of essential items for reporting diagnostic accuracy studies",
    "BMJ", "351", "h5527", "10.1136/bmj.h5527")
BRIER_1950 = Reference("Brier GW", 1950,
    "Verification of forecasts expressed in terms of probability",
    "Monthly Weather Review", "78", "1-3", "10.1175/1520-0493(1950)078<0001:VOFEIT>2.0.CO;2")
BUDERER_1996 = Reference("Buderer NM", 1996,
    "Statistical methodology: I. Incorporating the prevalence of disease into the sample size "
    "calculation for sensitivity and specificity",
    "Academic Emergency Medicine", "3", "895-900", "10.1111/j.1553-2712.1996.tb03538.x")
COX_1958 = Reference("Cox DR", 1958,
    "Two further applications of a model for binary regression",
    "Biometrika", "45", "562-565", "10.1093/biomet/45.3-4.562")
DAVIS_2006 = Reference("Davis J, Goadrich M", 2006,
    "The relationship between precision-recall and ROC curves",
    "Proceedings of the 23rd International Conference on Machine Learning", "", "233-240",
    "10.1145/1143844.1143874")
DELONG_1988 = Reference("DeLong ER, DeLong DM, Clarke-Pearson DL", 1988,
    "Comparing the areas under two or more correlated receiver operating characteristic curves: a "
    "nonparametric approach",
    "Biometrics", "44", "837-845", "10.2307/2531595")
DEMLER_2012 = Reference("Demler OV, Pencina MJ, D'Agostino RB", 2012,
    "Misuse of DeLong test to compare AUCs for nested models",
    "Statistics in Medicine", "31", "2577-2587", "10.1002/sim.5328")
DIMITRIADIS_2021 = Reference("Dimitriadis T, Gneiting T, Jordan AI", 2021,
    "Stable reliability diagrams for probabilistic classifiers",
    "Proceedings of the National Academy of Sciences", "118", "e2016191118",
    "10.1073/pnas.2016191118")
DORFMAN_1969 = Reference("Dorfman DD, Alf E", 1969,
    "Maximum-likelihood estimation of parameters of signal-detection theory and determination of "
    "confidence intervals: rating-method data",
    "Journal of Mathematical Psychology", "6", "487-496", "10.1016/0022-2496(69)90019-4")
DURRLEMAN_1989 = Reference("Durrleman S, Simon R", 1989,
    "Flexible regression models with cubic splines",
    "Statistics in Medicine", "8", "551-561", "10.1002/sim.4780080504")
EFRON_1983 = Reference("Efron B", 1983,
    "Estimating the error rate of a prediction rule: improvement on cross-validation",
    "Journal of the American Statistical Association", "78", "316-331",
    "10.1080/01621459.1983.10477973")
EFRON_1987 = Reference("Efron B", 1987,
    "Better bootstrap confidence intervals",
    "Journal of the American Statistical Association", "82", "171-185",
    "10.1080/01621459.1987.10478410")
FAWCETT_2006 = Reference("Fawcett T", 2006,
    "An introduction to ROC analysis",
    "Pattern Recognition Letters", "27", "861-874", "10.1016/j.patrec.2005.10.010")
FIRTH_1993 = Reference("Firth D", 1993,
    "Bias reduction of maximum likelihood estimates",
    "Biometrika", "80", "27-38", "10.1093/biomet/80.1.27")
HAND_2001 = Reference("Hand DJ, Till RJ", 2001,
    "A simple generalisation of the area under the ROC curve for multiple class classification "
    "problems",
    "Machine Learning", "45", "171-186", "10.1023/A:1010920819831")
HANLEY_1982 = Reference("Hanley JA, McNeil BJ", 1982,
    "The meaning and use of the area under a receiver operating characteristic (ROC) curve",
    "Radiology", "143", "29-36", "10.1148/radiology.143.1.7063747")
HARRELL_1982 = Reference("Harrell FE, Califf RM, Pryor DB, Lee KL, Rosati RA", 1982,
    "Evaluating the yield of medical tests",
    "JAMA", "247", "2543-2546", "10.1001/jama.1982.03320430047030")
HARRELL_1996 = Reference("Harrell FE, Lee KL, Mark DB", 1996,
    "Multivariable prognostic models: issues in developing models, evaluating assumptions and "
    "adequacy, and measuring and reducing errors",
    "Statistics in Medicine", "15", "361-387",
    "10.1002/(SICI)1097-0258(19960229)15:4<361::AID-SIM168>3.0.CO;2-4")
HARRELL_2015 = Reference("Harrell FE", 2015,
    "Regression modeling strategies. 2nd ed",
    "Springer", "", "", "10.1007/978-3-319-19425-7")
HARRIS_2020 = Reference("Harris CR, Millman KJ, van der Walt SJ, et al", 2020,
    "Array programming with NumPy",
    "Nature", "585", "357-362", "10.1038/s41586-020-2649-2")
HEAGERTY_2000 = Reference("Heagerty PJ, Lumley T, Pepe MS", 2000,
    "Time-dependent ROC curves for censored survival data and a diagnostic marker",
    "Biometrics", "56", "337-344", "10.1111/j.0006-341X.2000.00337.x")
HESTERBERG_2015 = Reference("Hesterberg TC", 2015,
    "What teachers should know about the bootstrap: resampling in the undergraduate statistics "
    "curriculum",
    "The American Statistician", "69", "371-386", "10.1080/00031305.2015.1089789")
HILLIS_2007 = Reference("Hillis SL", 2007,
    "A comparison of denominator degrees of freedom methods for multiple observer ROC analysis",
    "Statistics in Medicine", "26", "596-619", "10.1002/sim.2532")
HOLM_1979 = Reference("Holm S", 1979,
    "A simple sequentially rejective multiple test procedure",
    "Scandinavian Journal of Statistics", "6", "65-70")
JANES_2009 = Reference("Janes H, Pepe MS", 2009,
    "Adjusting for covariate effects on classification accuracy using the covariate-adjusted "
    "receiver operating characteristic curve",
    "Biometrika", "96", "371-382", "10.1093/biomet/asp002")
KAPLAN_1958 = Reference("Kaplan EL, Meier P", 1958,
    "Nonparametric estimation from incomplete observations",
    "Journal of the American Statistical Association", "53", "457-481",
    "10.1080/01621459.1958.10501452")
KATZ_1978 = Reference("Katz D, Baptista J, Azen SP, Pike MC", 1978,
    "Obtaining confidence intervals for the risk ratio in cohort studies",
    "Biometrics", "34", "469-474", "10.2307/2530610")
KOSINSKI_2013 = Reference("Kosinski AS", 2013,
    "A weighted generalized score statistic for comparison of predictive values of diagnostic "
    "tests",
    "Statistics in Medicine", "32", "964-977", "10.1002/sim.5587")
LEDELL_2015 = Reference("LeDell E, Petersen M, van der Laan M", 2015,
    "Computationally efficient confidence intervals for cross-validated area under the ROC curve "
    "estimates",
    "Electronic Journal of Statistics", "9", "1583-1607", "10.1214/15-EJS1035")
LEISENRING_2000 = Reference("Leisenring W, Alonzo T, Pepe MS", 2000,
    "Comparisons of predictive values of binary medical diagnostic tests for paired designs",
    "Biometrics", "56", "345-351", "10.1111/j.0006-341X.2000.00345.x")
MANKU_1998 = Reference("Manku GS, Rajagopalan S, Lindsay BG", 1998,
    "Approximate medians and other quantiles in one pass and with limited memory",
    "Proceedings of the ACM SIGMOD International Conference on Management of Data", "", "",
    "10.1145/276304.276342")
MANN_1947 = Reference("Mann HB, Whitney DR", 1947,
    "On a test of whether one of two random variables is stochastically larger than the other",
    "Annals of Mathematical Statistics", "18", "50-60", "10.1214/aoms/1177730491")
MARTIN_1997 = Reference("Martin A, Doddington G, Kamm T, Ordowski M, Przybocki M", 1997,
    "The DET curve in assessment of detection task performance",
    "Proceedings of Eurospeech", "", "1895-1898", "10.21437/Eurospeech.1997-504")
MCCLISH_1989 = Reference("McClish DK", 1989,
    "Analyzing a portion of the ROC curve",
    "Medical Decision Making", "9", "190-195", "10.1177/0272989X8900900307")
MCNEMAR_1947 = Reference("McNemar Q", 1947,
    "Note on the sampling error of the difference between correlated proportions or percentages",
    "Psychometrika", "12", "153-157", "10.1007/BF02295996")
NEWCOMBE_2006 = Reference("Newcombe RG", 2006,
    "Confidence intervals for an effect size measure based on the Mann-Whitney statistic. Part 2: "
    "asymptotic methods and evaluation",
    "Statistics in Medicine", "25", "559-573", "10.1002/sim.2324")
NEWCOMBE_INDEPENDENT_1998 = Reference("Newcombe RG", 1998,
    "Interval estimation for the difference between independent proportions: comparison of eleven "
    "methods",
    "Statistics in Medicine", "17", "873-890",
    "10.1002/(SICI)1097-0258(19980430)17:8<873::AID-SIM779>3.0.CO;2-I")
OBUCHOWSKI_1997 = Reference("Obuchowski NA", 1997,
    "Nonparametric analysis of clustered ROC curve data",
    "Biometrics", "53", "567-578", "10.2307/2533958")
OBUCHOWSKI_LIEBER_2004 = Reference("Obuchowski NA, Lieber ML, Wians FH", 2004,
    "ROC curves in Clinical Chemistry: uses, misuses, and possible solutions",
    "Clinical Chemistry", "50", "1118-1125", "10.1373/clinchem.2004.031823")
OBUCHOWSKI_MCCLISH_1997 = Reference("Obuchowski NA, McClish DK", 1997,
    "Sample size determination for diagnostic accuracy studies involving binormal ROC curve "
    "indices",
    "Statistics in Medicine", "16", "1529-1542",
    "10.1002/(SICI)1097-0258(19970715)16:13<1529::AID-SIM565>3.0.CO;2-H")
OBUCHOWSKI_ROCKETTE_1995 = Reference("Obuchowski NA, Rockette HE", 1995,
    "Hypothesis testing of diagnostic accuracy for multiple readers and multiple tests: an ANOVA "
    "approach with dependent observations",
    "Communications in Statistics - Simulation and Computation", "24", "285-308",
    "10.1080/03610919508813243")
ROE_1997 = Reference("Roe CA, Metz CE", 1997,
    "Dorfman-Berbaum-Metz method for statistical analysis of multireader, multimodality receiver "
    "operating characteristic data: validation with computer simulation",
    "Academic Radiology", "4", "298-303", "10.1016/S1076-6332(97)80032-3")
SIMEL_1991 = Reference("Simel DL, Samsa GP, Matchar DB", 1991,
    "Likelihood ratios with confidence: sample size estimation for diagnostic test studies",
    "Journal of Clinical Epidemiology", "44", "763-770", "10.1016/0895-4356(91)90128-V")
TANGO_1998 = Reference("Tango T", 1998,
    "Equivalence test and confidence interval for the difference in proportions for the "
    "paired-sample design",
    "Statistics in Medicine", "17", "891-908")
THIELE_2021 = Reference("Thiele C, Hirschfeld G", 2021,
    "cutpointr: improved estimation and validation of optimal cutpoints in R",
    "Journal of Statistical Software", "98", "1-27", "10.18637/jss.v098.i11")
UNO_2007 = Reference("Uno H, Cai T, Tian L, Wei LJ", 2007,
    "Evaluating prediction rules for t-year survivors with censored regression models",
    "Journal of the American Statistical Association", "102", "527-537",
    "10.1198/016214507000000149")
UNO_2011 = Reference("Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ", 2011,
    "On the C-statistics for evaluating overall adequacy of risk prediction procedures with "
    "censored survival data",
    "Statistics in Medicine", "30", "1105-1117", "10.1002/sim.4154")
VAN_CALSTER_2016 = Reference(
    "Van Calster B, Nieboer D, Vergouwe Y, De Cock B, Pencina MJ, Steyerberg EW", 2016,
    "A calibration hierarchy for risk models was defined: from utopia to empirical data",
    "Journal of Clinical Epidemiology", "74", "167-176", "10.1016/j.jclinepi.2015.12.005")
VENKATRAMAN_1996 = Reference("Venkatraman ES, Begg CB", 1996,
    "A distribution-free procedure for comparing receiver operating characteristic curves from a "
    "paired experiment",
    "Biometrika", "83", "835-848", "10.1093/biomet/83.4.835")
VENKATRAMAN_2000 = Reference("Venkatraman ES", 2000,
    "A permutation test to compare receiver operating characteristic curves",
    "Biometrics", "56", "1134-1138", "10.1111/j.0006-341X.2000.01134.x")
VICKERS_2006 = Reference("Vickers AJ, Elkin EB", 2006,
    "Decision curve analysis: a novel method for evaluating prediction models",
    "Medical Decision Making", "26", "565-574", "10.1177/0272989X06295361")
WILSON_1927 = Reference("Wilson EB", 1927,
    "Probable inference, the law of succession, and statistical inference",
    "Journal of the American Statistical Association", "22", "209-212",
    "10.1080/01621459.1927.10502953")
WORSLEY_1982 = Reference("Worsley KJ", 1982,
    "An improved Bonferroni inequality and applications",
    "Biometrika", "69", "297-302")
YOUDEN_1950 = Reference("Youden WJ", 1950,
    "Index for rating diagnostic tests",
    "Cancer", "3", "32-35", "10.1002/1097-0142(1950)3:1<32::AID-CNCR2820030106>3.0.CO;2-3")
ZOU_2008 = Reference("Zou GY, Donner A", 2008,
    "Construction of confidence limits about effect measures: a general approach",
    "Statistics in Medicine", "27", "1693-1702", "10.1002/sim.3095")
# fmt: on
