"""The kinds of name, date and label that have digits, as one pattern."""

import re

from findings.base.patterns import NOT_WITHIN_A_WORD, lazy
from findings.manuscript.counting import COUNTED_OFTEN

_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"(?<![\d.])(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?(?![.,]?\d|\s?%)"
_YEAR = r"(?:1[5-9]|20)\d\d"
_PART = r"[1-9]\d{0,3}(?:\.\d{1,2})*[a-zA-Z]?\b(?!\s?%|[.,]\d)"
_WHOLE = r"\d{1,4}[a-z]?\b(?!\s?%|[.,]\d)"
_PARTS_OF_A_TEXT = (
    "fig(?:ure)?|table|section|sec|chapter|appendix|eq(?:uation|n)?|theorem|lemma|algorithm|page|footnote|ref"
)
_NUMBERED_THINGS = (
    "Study|Studie|Experiment|Hypothesis|Hypothese|Claim|Chart|Diagram|Panel|Box|Step|Part|Model|Group|Cohort|Arm|Wave|Round"
    "|Day|Week|Session|Run|Trial|Task|Item|Question|Aim|Level|Grade|Class|Site|Participant|Subject|Reviewer|Condition"
    "|Definition|Proposition|Corollary|Listing|Line|Column|Row|Layer|Tier|Article|Rule|Example|Case"
    "|Trace|Variant|Scenario|Prompt|Assumption|Remark|Finding|Observation|Setting|Specification|Cluster|Visit|Band|Time"
)
# In lower case these are labels, unless a word such as "each" makes them the end of another phrase.
_COUNTED_OFF = (
    "day|week|month|year|visit|cycle|session|wave|round|grade|level|class|group|cohort|arm|site|study|experiment|model"
    "|trial|task|item|question|hypothesis|scenario|condition|participant|patient|subject|case|reviewer|cluster|tier|lane"
)
_ENDS_A_PHRASE = r"\b" + "".join(
    rf"(?<!\b(?i:{as_long})\ )"
    for as_long in ("a", "an", "the|per|one|our", "each|this|that|same|next|last", "every|first")
)
# "In the placebo arm 12 patients died" counts them; "on day 12 patients left" and "group 2 patients" do not.
_NO_AMOUNT = rf"(?!(?<!day\ )(?<!week\ )(?<!month\ )\d\d+\ (?:{COUNTED_OFTEN}|days|[mµμk]g|m[lLs])\b)"
_NUMBERED_IN_SCIENCE = (
    "chromosome|chr|trisomy|monosomy|exon|intron|codon|residue|serotype|genotype|clade|lineage|interleukin|caspase"
    "|cytokeratin|receptor|protein|kinase|factor|antigen|ligand|herpesvirus|papillomavirus|coronavirus|area"
    "|compound|complex|intermediate|scheme|entry|reaction"
)
_SOFTWARE = (
    "Julia|MATLAB|Stata|SPSS|Statistics|SAS|JASP|jamovi|Mplus|Java|Node|CUDA|cuDNN|GCC|PyTorch|TensorFlow|Keras|JAX|NumPy"
    "|SciPy|pandas|scikit-learn|Transformers|statsmodels|lme4|brms|Stan|Prism|ImageJ|Excel|Ubuntu|Debian|Windows|macOS"
    "|Wi-Fi|USB|Bluetooth|iOS|Android|Apache|GPL|BY|SA|NC|ND|CC0|Gaussian|GROMACS|QIIME|Bowtie|PLINK|FreeSurfer|SPM|NVivo|Ryzen|Industry|Web"
)
_MODELS = (
    "GPT|Llama|LLaMA|Gemini|Gemma|Claude|Opus|Sonnet|Haiku|Qwen|Grok|Mistral|Mixtral|Phi|OLMo|Diffusion|PaLM|Falcon"
    "|AlphaFold|Python|Perl|R|Landsat|Sentinel|Voyager"
)
_SERIES = (
    "RFC|ISO|IEC|IEEE|ASTM|DIN|Horizon|NGC|IC|UGC|HD|HIP|GJ|Gliese|Abell|Messier|Mrk|Arp|KIC|TIC|TOI|PSR|GRB|SN|3C"
    "|ResNet|VGG|DenseNet"
    "|RTX|GTX|Radeon|Xeon(?:\\ (?:Gold|Silver|Platinum))?|EPYC|Apollo|iPhone|HiSeq|NovaSeq|NextSeq|Fluor|Tween|ATCC|DSM"
    "|S&P|FTSE|Nikkei|Russell|Fortune|DAX|CAC|STOXX|NASDAQ|Nasdaq|ISRCTN|NCT|EudraCT|PROSPERO|OMIM|CAS|PDB|Addgene"
)
_LOCATED = (
    "(?:di|tri|tetra|bis|[a-z]*(?:meth|eth|prop|but|pent|hex|benz|phen)(?:yl|an|en|ox|ol)|hydroxy|amino|nitro|deoxy"
    "|fluoro|chloro|bromo|iodo|mercapto|oxo|keto|phosph)"
)
_STARS = r"(?:[*∗⋆]{1,4}|[†‡+#])"
_LEVEL = r"0?[.,·](?:10?|050?|010?|005|0{2,3}1)(?!\d)"
_NAMES = rf"""
    # addresses, and identifiers of works and people
      (?:https?://|www\.|doi:\s?)\S+ | \b10\.\d{{4,9}}/\S+ | [\w.+-]{{1,64}}@[\w-]+\.[\w.-]+
    | \b(?:\d{{4}}-){{3}}\d{{3}}[\dX]\b | \b(?:ISBN|ISSN|PMID|arXiv|RRID)[\w-]*:?\s?\d[\d.X-]+(?:v\d+)?
    # dates, decades and spans of years
    | \b\d{{4}}-\d\d-\d\d(?:[T\ ]\d\d:\d\d(?::\d\d)?Z?)? | \b{_YEAR}[/.]\d\d?[/.]\d\d?\b
    | \b\d\d?([/.])\d\d?\1{_YEAR}\b | \b(?:0\d/\d\d|\d\d/0\d)/\d\d\b(?!/)
    | \b(?i:on|dated|since|until|accessed|as\ of)\ [0-3]?\d/[0-3]?\d/\d\d\b(?!/|\ [a-z]+s\b)
    | {_DAY}(?:(?:\s?[-–]{{1,2}}\s?|\ to\ |\ and\ ){_DAY})?\ (?:of\ )?{_MONTH}(?:,?\ {_YEAR}\b)?
    | \b{_MONTH}(?:\ {_DAY}(?:[-–]{{1,2}}{_DAY})?)?,?\ {_YEAR}\b(?!\ (?:{COUNTED_OFTEN})\b)
    | (?<!\b[Ii]n\ )(?<!\b[Dd]uring\ )(?:(?<=\b[Oo]n\ )|(?!\w+\ \d+\ (?:{COUNTED_OFTEN})\b))
      \b{_MONTH}\ {_DAY}(?:[-–]{{1,2}}{_DAY})?
    | \b{_YEAR}
      (?:s\b|[a-h]\b|[-–/]{{1,2}}(?:{_YEAR}|\d\d)\b
      (?!\s?%|[.,]\d|\ (?:ms|s|Hz|nm|m|g|tokens|steps|words|cells|patients|participants)\b))
    # times of day
    | \b(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?(?=\ ?(?:UTC|GMT|[A-Z]{{1,3}}T\b|[ap]\.?m))
    | \b(?:at|from|until|to|and)\ (?:[01]\d|2[0-3]):[0-5]\d\b | \b(?:1[0-2]|[1-9])\ ?[ap]\.?m\b
    # ordinals
    | \b\d+(?:st|nd|rd|th)\b | \b\d+\.\d+th\b
    # versions, and the size that is part of a model's name
    | \b(?:{_MODELS}|Pythia|OPT|BLOOM|Vicuna|Yi|[A-Z][A-Za-z]+\d)(?:[\ .-]\d(?:\.\d)?)?(?:[\ -][A-Z][a-z]+)?[\ -]
      (?:\d+x)?\d+(?:\.\d+)?[BM]\b
    | \b(?:v|[Vv]ersions?\ |[Rr]elease\ )\d+(?:\.\w+)*\b(?!\s?%|\ [mµμ]?[gl]\b)
    | \b(?![1-9]\d{{0,2}}(?:\.\d{{3}})+\b(?!\.\d))\d+(?:\.\d+){{2,}}\b
    | \b(?:{_SOFTWARE})\ (?:[1-9]|[12]\d|{_YEAR})(?:\.\d+)*\b(?!\s?%|\.\d)
    | \b(?:{_MODELS})\ [1-9](?:\.\d\d?)?[a-z]?\b(?!\s?%|[.,]\d)
    # members of a catalogue, a product line or an index
    | \b(?:{_SERIES})\ [A-Z]?[1-9]\d*(?:[-+/:]\d+)*[A-Za-z]?\b(?!\s?%|[.,]\d)
    | \b[A-Z]{{2,}}-\d+(?:/\d+)+\b(?![.,]\d) | \b[A-Za-z]+/[a-z]+/\d/[a-z] | \b(?:ECOG|NYHA|WHO|ASA)\ [0-5]\b(?![.,]\d)
    | \b[A-Z]\w*-[A-Za-z]{{1,5}}/\d+\b | \b(?:1000|100,000)\ Genomes | \b10[xX]\ Genomics
    # what the sciences number: bands, ends, alleles, variants, locants, isotopes, faces of a crystal, orders of a model
    | {_ENDS_A_PHRASE}\b(?i:{_NUMBERED_IN_SCIENCE})s?\ {_WHOLE}(?:(?:,\ {_WHOLE})*(?:,?\ and\ |[-–]){_WHOLE})?
    | \b(?:\d\d?|[XY])[pq](?:\d\d?(?:\.\d\d?)?(?:[-–][pq]?\d\d?(?:\.\d\d?)?)?\b|/\d\d?[pq]\b) | \b[tT]\(\d\d?;\d\d?\)
    | \b[35][′'’]
      (?=[\ -]?(?:UTR|ends?\b|untranslated|[ACGTU]{{4}}|to\ [35]|splice|cap|flank|overhang|termin|RACE|→|[35]))
    | (?<=[ACGTU]-)[35][′'’] | (?<=[35][′'’]\ to\ )[35][′'’] | (?<=[35][′'’][-→])[35][′'’]
    | \b[A-Z][A-Z\d]*\*\d\d(?::\d\d+)* | \b[cgmnr]\.\d+(?:[-+_]\d+)*(?:[ACGT]>[ACGT]|del|dup|ins)
    | \b\d\d?[′']?(?:,\d\d?[′']?){{0,12}}-{_LOCATED}(?!al\b|mension|git|stan|rect|ff)[a-z]{{2}}
    | \b\d(?:,\d){{1,12}}-[A-Z]
    | \b(?:[123]H|1[134]C|15N|1[578]O|1[89]F|3[12]P|35S|29Si|12[35]I|131I|99mTc|68Ga)
      (?=[\ /-](?:and\ |\d|NMR|MR[SI]|label|isotop|spectr|dat(?:ing|es)|enrich|tracer|FDG|PET)|\]|-[a-z])
    | \b[A-Z][a-z]?(?:[A-Z][a-z]?)?\d?\ ?\([0-2]{{3,4}}\)(?<![tr]\(...\))(?<!\b[tFZQUWH]\(...\))
    | \b(?:V?AR|MA|S?ARI?MA|E?G?ARCH|I|O|S?[OU]|S[EL]|GL)\(\d(?:,\ ?\d)*\)(?!\ ?[=<>])
    # strains, a metric's cut-off, and the numbers that offices give
    | \b[A-Z]+\d+[A-Z]+/\d(?:[A-Z]\w*)?\b(?![.,]\d) | (?<=[A-Za-z])@\d+
    | \b
      (?i:(?:approval|grant|project|protocol|registration|accession|award|contract|cat\.|catalog(?:ue)?|lot|patent|agreement)
      \ (?:numbers?|nos?\.?|IDs?):?\ )(?:[A-Z]+[\ -])?\d[\w/.-]*
    | \b(?i:approval|grant|project|protocol|registration|accession|award|contract|agreement)s?:?\ \(?(?:[A-Z]+\ )?
      \d{{5,}}(?:(?:,\ |,?\ and\ )\d{{5,}})*\b(?![.,]\d|\ [a-z]+s\b)
    | (?<![\d.,:·])(?<!\d[\ \u2009\u202f])\b0\d{{4,}}\b(?![.,]\d)
    # labels, pages and numbered citations
    | \b[Gg]rade\ ?[≥>]\ ?[1-5]\b | \b(?:[Pp]hase|[Ss]tage|[Gg]rade|[Tt]ype)\ [1-5](?:/|\ or\ |[-–])[1-5]\b
    | \b(?i:(?:{_PARTS_OF_A_TEXT})s\.?|pp\.)\ ?{_PART}(?:,\ {_PART})*(?:(?:,?\ and\ |\ to\ |\s?[-–]{{1,2}}\s?){_PART})?
    | (?:\b(?i:(?:{_PARTS_OF_A_TEXT})\.?\ |(?:p|vol|no)\.\ ?)|§\ ?){_PART}(?:[-–]{{1,2}}{_PART})?
    | \b(?:{_NUMBERED_THINGS})s\ {_WHOLE}(?:,\ {_WHOLE})*(?:(?:,?\ and\ |\ to\ |[-–]{{1,2}}){_WHOLE})?
    | \b(?:{_NUMBERED_THINGS}|(?i:type|phase|stage))\ {_NO_AMOUNT}{_WHOLE} | \b[Dd]ay\ [-−]\d\d?\b(?![.,]\d)
    | {_ENDS_A_PHRASE}\b(?:{_COUNTED_OFF})\ {_NO_AMOUNT}\d\d?\d?[a-z]?\b(?:[-–]{{1,2}}\d\d?\b)?
      (?!\s?%|[.,]\d|\ ?[±×]|\ (?:times|points|[a-z]*?[rg]s\ (?:later|earlier)))
    | \b(?:days|weeks|visits|cycles|grades|sessions)\ \d\d?
      (?:(?:,\ \d\d?)*,?\ and\ |\ to\ |\ or\ |[-–]{{1,2}})\d\d?\b(?!\s?%|[.,]\d)
    | \b(?i:eq(?:uation|n)?s?\.?|formulae?|reactions?|schemes?|inequality)\ ?\({_PART}\)
      (?:(?:,\ |,?\ and\ |\ to\ |[-–]{{1,2}})\({_PART}\))*
    | (?<=[a-z.,]{{2}}\ )(?<!\b(?:of|in|is|to)\ )(?<!\bwas\ )(?<!range\ )(?<!interval\ )\[[1-9]\d{{0,2}}
      (?:[,–-][1-9]\d{{0,2}})+\](?=[.,;)]|\ [a-z]|$)
    | {_ENDS_A_PHRASE}\b(?:step|column|row|panel|part|aim)\ [1-9]\b(?!\s?%|[.,]\d)
    | {_ENDS_A_PHRASE}\blines\ {_WHOLE}[-–]{{1,2}}{_WHOLE}
    | \b(?:items|questions|waves)\ \d\d?(?:(?:,\ \d\d?)+,?\ and|\ and|(?:,\ \d\d?)+,)\ {_WHOLE}
    | (?<!each\ )(?<!per\ )\b(?:wave|variant)s?\ \d\d?(?:[-–]{{1,2}}\d\d?)?(?=[.,;:)](?!\d))
    | \b\d+\(\d+\)[:,]\ ?\d+(?:[-–]{{1,2}}\d+)? | (?<!\w)\#\d+ | \[\d{{1,3}}\]
    # the level of an interval, a design, a scale, a legend of stars
    | \b(?:50|68|80|89|9[0459]|99\.9)(?:\ ?%|\ per\ ?cent)[\ -]
      (?:\w+\ )?(?:CIs?|CrIs?|HDIs?|HPDI?|PIs?|UIs?|confidence|credible|intervals?)\b
    | \b\d(?:\ ?[×x]\ ?\d)+\ (?:[\w-]+\ ){{0,2}}(?:design|ANOVA|factorial|table)\b | \b\d\d?-point\ (?:Likert|scale)
    | (?<![\w)%]){_STARS}[\ ,:]{{0,2}}(?:(?:=|indicates?|denotes?|for|[Ss]ignificant\ at)\ )?\(?
      (?:(?:adjusted|adj\.)\ )?
      [pPq](?:[\ -]values?)?\ ?(?:[<≤]|<=)\ ?{_LEVEL}
    | \b[pP]\ ?[<≤]\ ?{_LEVEL}\ ?\({_STARS}\) | \bn\.?s\.?[\ ,:]{{1,2}}[pP]\ ?[>≥]\ ?{_LEVEL}
    | (?<![\w)%*])(?<!\d\ )\*{{1,3}}[’'"]?[\ :=]{{0,3}}(?:[Ss]ignificant\ at\ (?:the\ )?)?
      (?:(?:10|5|1|0\.1)\ ?%|<?\ ?{_LEVEL})
      (?=\ ?[,;.‘'*]|\ level|$)
    | \bSignif\.\ codes:(?:\ [01](?:\.\d+)?(?:\ [‘'][*.\ ]+[’'])?)+
    | \*,?\ (?:and\ )?\*+\ (?:indicate|denote|represent|mark)\ [a-z\ ]{{0,40}}?at\ (?:the\ )?
      (?:(?:(?:10|5|1|0\.1)\ ?%?|{_LEVEL})(?:,?\ and\ |,\ )?){{2,4}}
    # the length of an error bar; a standard distribution; a model's size at the end of its name
    | (?<![\d%])(?<![\d%]\ )±\ ?[12]\ (?:S[DE]M?\b|s\.[de]\.|std\b|standard\ (?:dev|err))
    | \b(?:[NU]|Normal|Uniform|Gumbel|Logistic|Cauchy|Laplace)\(0,\ ?1\)
    | \b[A-Z][\w.]{{1,20}}(?:-[\w.]{{1,20}}){{0,4}}-\d+(?:\.\d+)?B\b
    # standards, bases, orbitals and linkages
    | \bIEEE\ \d{{3,4}}\.\d+[a-z]* | \bHTTP/\d(?:\.\d)? | \bx86-64 | \bbase[\ -](?:2|10)\b(?![.,]\d) | \b40[13]\([kb]\)
    | \b[1-7][spdf]\ (?:orbital|electron|shell|state|band) | \b(?:1,)?25\(OH\) | [αβ]-\(?\d[,→]\d
    | \([0-2]{{3,4}}\)\ (?:plane|surface|face|facet|reflection|peak)
    # the unit interval
    | (?:∈|\b(?:in|to|on|onto|interval|range))\ ?[(\[][-−]?[01],\ ?1[)\]]
    # hashes
    | \b(?=[0-9a-f]*[a-df][0-9a-f]*\b)[0-9a-f]{{7,}}\b
"""
# Not trying where none can start makes the search many times quicker. Only a legend of stars has more than four words
# before its digits.
_MAY_START = r"(?=[\w*∗⋆†‡+#§@\[(±∈])(?!(?<=\d)\d)(?=[*∗⋆†‡+#]|(?:[^\s\d]*+\s){0,4}+[^\s\d]*+\d)"
NAME = lazy(rf"{NOT_WITHIN_A_WORD}{_MAY_START}(?:{_NAMES})", re.VERBOSE)
