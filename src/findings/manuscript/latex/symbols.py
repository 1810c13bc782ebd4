"""The characters that commands print."""

import unicodedata

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho varsigma sigma tau
    upsilon phi chi psi omega"""
_LETTERS = {name: chr(ord("α") + at) for at, name in enumerate(_GREEK.split())}
_FUNCTIONS = "log ln exp min max arg sin cos tan tanh Pr det lim sup inf dim mod LaTeX TeX"
_NAMES_OF = """
    % % textpercent | & & | $ $ textdollar | # # | _ _ textunderscore | { { lbrace | } } rbrace | ± pm textpm | ∓ mp
    × times texttimes | · cdot textperiodcentered | ÷ div | − textminus | < lt textless | > gt textgreater
    ≤ le leq leqslant lesssim | ≥ ge geq geqslant gtrsim | ≠ ne neq | ≈ approx simeq approxeq cong | ≪ ll | ≫ gg
    ~ sim thicksim textasciitilde texttildelow | ≡ equiv | ∝ propto | ∈ in | ∉ notin | ⊂ subset | ⊆ subseteq
    → to rightarrow textrightarrow longrightarrow | ← gets leftarrow | ↔ leftrightarrow | ⇒ Rightarrow implies
    ⇔ iff Leftrightarrow | ↦ mapsto | ↑ uparrow textuparrow | ↓ downarrow textdownarrow | ∞ infty | ∂ partial | ∇ nabla
    ∑ sum | ∏ prod | ∫ int | √ sqrt | ∪ cup | ∩ cap | ∖ setminus | ∅ emptyset | ∀ forall | ∃ exists | ∧ wedge land
    ∨ vee lor | ¬ neg | ⊙ odot | ⊕ oplus | ⊗ otimes | ⊤ top | ⊥ perp bot | ⟨ langle | ⟩ rangle | ⌊ lfloor | ⌋ rfloor
    ⌈ lceil | ⌉ rceil | ∣ mid vert lvert rvert textbar | ‖ Vert lVert rVert | ℓ ell | ′ prime | ° circ degree textdegree
    * ast star textasteriskcentered | † dagger dag textdagger | ‡ ddagger ddag textdaggerdbl | § S textsection | ¶ P
    … ldots dots cdots vdots textellipsis | – textendash | — textemdash | • bullet textbullet | ✓ checkmark
    © copyright textcopyright | ® textregistered | ™ texttrademark | £ pounds textsterling | € euro texteuro
    ‰ textperthousand | µ textmu | \\ textbackslash backslash | ' textquotesingle | ^ textasciicircum | / slash
    ß ss | æ ae | Æ AE | œ oe | ø o | Ø O | å aa | Å AA | ł l | Ł L | i i | ε varepsilon | φ varphi | θ vartheta
"""

SYMBOLS = {name: name for name in _FUNCTIONS.split()} | _LETTERS | {"|": "‖", "bmod": "mod"}
SYMBOLS |= {name.capitalize(): letter.upper() for name, letter in _LETTERS.items()}
for _entry in _NAMES_OF.strip().replace("\n", "|").split("|"):
    SYMBOLS |= dict.fromkeys(_entry.split()[1:], _entry.split()[0])

SPACES = dict.fromkeys((" ", "\n", "\t", ";", ":", ">", "quad", "qquad", "enspace", "hfill", "newline", "space"), " ")
SPACES |= {",": "\u2009", "thinspace": "\u2009", "nobreakspace": "\xa0", "and": " ", "newblock": " ", "sep": " "}
DINGBATS = {"51": "✓", "52": "✓", "55": "✗", "56": "✗"}
LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
_COMBINING = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"
ACCENTS = dict(zip("`'^~=u.\"rHvck", _COMBINING, strict=True))


def accented(letter: str, accent: str) -> str:
    return unicodedata.normalize("NFC", letter + ACCENTS[accent]) if letter else accent.strip("uvrHck")
