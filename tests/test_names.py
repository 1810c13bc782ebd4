"""Which numbers of ordinary writing are quantities. Each is written here between « and »."""

import re

import pytest

from findings.manuscript.markdown.reader import read_native
from findings.manuscript.mentions import mentions_in
from findings.manuscript.text import Source

NAMES = [
    "The year was 2020, and the deadline is 2021. Between 2010 and 2019 rates fell. It covered 2005 to 2010, as the 2020 results do.",
    "On day 12 patients left, and group 2 patients came at Time 1, on day −1. In 2020 patients were enrolled.",
    "We used Llama 3.1 8B, Qwen2.5 7B, Mixtral 8x7B, Gemma 2 27B, ViT-B/16 and an RTX 4090, and report pass@1.",
    "It lies on chromosome 19, at 22q11.2 and Xq28, in exon 7 and the 5′ UTR of C57BL/6J mice; HLA-B\\*57:01.",
    "They had trisomy 21, t(9;22), c.35G>A and a 1p/19q loss, by the 1000 Genomes panel on a NovaSeq 6000.",
    "On day 7 we saw grade 3 toxicity, grade ≥3 by week 12, and on days 1, 8 and 15 in a phase 2/3 trial.",
    "ISRCTN 12345678; grant 81974123; grants 31900001 and 31900002; cat. no. 11965; approval 004512.",
    "We used 1,4-dioxane, 2-propanol, 5-fluorouracil, 1H and 13C NMR, compound 3, compounds 4a and 5 and Si(111).",
    "NGC 1275, Abell 2744 and HD 209458 b; the S&P 500, an AR(1) error, GARCH(1,1), equation (4) and Eqs. (2)–(3).",
    "As others have shown [42,43], and in earlier trials [3–5].",
    "In 1847 Semmelweis washed; Darwin (1859) wrote; by 2050 it ends. In 2019 researchers found it, in 2014 dollars.",
    "On May 30 we met, and again on 12/15/20, on 03/04/21 and in May 2020.",
    "After the Thirty Years War, the twenty-first century, a fifty-fifty split, twelve people and a ninety-five percent confidence interval.",
    r"\*p<.05; \*\*p<.01; \*\*\*p<.001; † p < .10. \* *P* ≤ 0.05, \*\*\*\* *P* < 0.0001; ns, p > 0.05.",
    r"Significance: \*\*\* 1%, \*\* 5%, \* 10%. Codes: ‘\*\*\*’ 0.001 ‘\*\*’ 0.01 ‘\*’ 0.05.",
    r"\*, \*\* and \*\*\* denote significance at the 10%, 5% and 1% levels.",
    "| year | wave |\n|--|--|\n| 1847 | 2019 |\n\n| arm | 2019 | 2020 |\n|--|--|--|\n| 2018 | a | b |",
    "(2) Scores in [0, 1] on CIFAR-10/100 by DE/rand/1/bin, for ECOG 1, under project GZ 71934.",
    "ResNet 50, miR-21-5p, 25(OH)D, α-1,4-glucan, the (001) plane, 2p orbitals, IEEE 802.11, x86-64 and base 10.",
    "See lines 10–12, refs 3 and 4, step 2 and column 3. In 2020 cases rose.",
    r"Signif. codes: 0 ‘\*\*\*’ 0.001 ‘\*\*’ 0.01 ‘\*’ 0.05 ‘.’ 0.1 ‘ ’ 1",
    "In Python 3.11^4^, as in [e.g., @who, p. 4; also @abel].",
    "The [Brent 7000 *Mark 2*]{name} index.",
]
QUANTITIES = [
    "Of the «1987» patients, our «2014» participants came. Overall «1987» women stayed; in «1987» elderly patients, it fell.",
    "The trial had «1987». The size is «2014». It rose to «1987». Treated: «1999». We ran «2000» of each, at «1950» °C.",
    "A «2000»-word essay, «2012» COVID-19 cases and «1987» male readers. In the placebo arm «12» patients died.",
    "It was seen in «1847» patients, and in «1987» patients, too. In «2011» adults, it fell.",
    "We recruited «1650» healthy volunteers, and «2012» older Dutch women; «1987» of them stayed, «1999» («52%») at home.",
    "The sample of «2019» was cut to «1950» rows after «2000» steps, at «2048» tokens. Its Elo is «1712».",
    "| arm | n |\n|--|--|\n| A | «1847» |\n| B | «2019» («51%») |\n\n| size | x |\n|--|--|\n| «2000» | «1999» |",
    "It comprised «1998». Patients («1847») came. By March «25» patients had left, of «a thousand».",
    "In May «30» patients died. There were «12»/«15»/«20» events by arm.",
    "Claude «92.5» and Gemini «90.1» were the scores, with Java «61.2» and Python «58.0».",
    "Of «forty-five» Dutch patients, «ninety percent» recovered. «One hundred and twenty» died, of «two thousand».",
    "Each day «7» patients came; a model «12» points better; the study «30» days later; a factor «3» apart.",
    "HR «1.4», AUC «96», SD «12», F(«1»,«210») and t(«100»), a «10»-fold rise, a «3»-dimensional grid at «37»C.",
    "It was «0·72» (IQR [«42»,«43»]) over seeds «42»,«43», and «0.91»~±«0.02»~.",
    r"It was «0.45»\*, p «< 0.05», and «3» \* «0.05».",
]


def quantities(text):
    manuscript = read_native(Source(f"---\ntitle: T\n---\n{text}\n", "paper.md")).manuscript
    return [m.printed.text for passage in manuscript.passages() for m in mentions_in(passage) if not m.is_name]


@pytest.mark.parametrize("text", [*NAMES, *QUANTITIES])
def test_quantities_and_nothing_else_need_a_source(text):
    assert quantities(re.sub("[«»]", "", text)) == re.findall("«(.*?)»", text)
