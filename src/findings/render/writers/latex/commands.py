"""The commands of a formula that LaTeX has, and the packages that have others."""

# Those of LaTeX, amsmath and amssymb that a paper may use. None of them defines a command or reads a file.
_STANDARD = """
    AA AE And Bbb Bbbk Big Bigg Biggl Biggm Biggr Bigl Bigm Bigr Box Bumpeq Cap Cup Delta Diamond Doteq Downarrow
    Finv Game Gamma H Im Join L Lambda Leftarrow Leftrightarrow Lleftarrow Longleftarrow Longleftrightarrow
    Longrightarrow Lsh O OE Omega P Phi Pi Pr Psi Re Rightarrow Rrightarrow Rsh S Sigma Subset Supset Theta Uparrow
    Updownarrow Upsilon Vdash Vert Vvdash Xi aa acute ae aleph alpha amalg angle approx approxeq arccos arcsin
    arctan arg ast asymp atop backepsilon backprime backsim backsimeq backslash bar barwedge because begin beta beth
    between big bigcap bigcirc bigcup bigg biggl biggm biggr bigl bigm bigodot bigoplus bigotimes bigr bigsqcup
    bigstar bigtriangledown bigtriangleup biguplus bigvee bigwedge binom blacklozenge blacksquare blacktriangle
    blacktriangledown blacktriangleleft blacktriangleright bmod bold boldsymbol bot bowtie boxdot boxed boxminus
    boxplus boxtimes brace brack breve bullet bumpeq c cap cdot cdotp cdots cfrac check checkmark chi choose circ
    circeq circlearrowleft circlearrowright circledR circledS circledast circledcirc circleddash clubsuit colon
    complement cong coprod copyright cos cosh cot coth csc cup curlyeqprec curlyeqsucc curlyvee curlywedge
    curvearrowleft curvearrowright dag dagger daleth dashleftarrow dashrightarrow dashv dbinom ddag ddagger ddddot
    dddot ddot ddots deg delta det dfrac diagdown diagup diamond diamondsuit digamma dim displaystyle div
    divideontimes dot doteq doteqdot dotplus dots doublebarwedge doublecap doublecup downarrow downdownarrows
    downharpoonleft downharpoonright ell emph empty emptyset end enspace epsilon eqcirc eqsim eqslantgtr eqslantless
    equiv eta eth exists exp fallingdotseq fbox flat footnotesize forall frac frak frown gamma gcd ge genfrac geq
    geqq geqslant gets gg ggg gggtr gimel gnapprox gneq gneqq gnsim grave gtrapprox gtrdot gtreqless gtreqqless
    gtrless gtrsim gvertneqq hat hbar heartsuit hline hom hookleftarrow hookrightarrow hphantom hskip hslash hspace
    i idotsint iff iiiint iiint iint imath impliedby implies in inf infty injlim int intercal iota j jmath kappa ker
    kern l lVert lambda land langle lbrace lbrack lceil ldotp ldots le leadsto left leftarrow leftarrowtail
    leftharpoondown leftharpoonup leftleftarrows leftrightarrow leftrightarrows leftrightharpoons
    leftrightsquigarrow leftthreetimes leq leqq leqslant lessapprox lessdot lesseqgtr lesseqqgtr lessgtr lesssim
    lfloor lg lgroup lhd lim liminf limits limsup ll llcorner lll llless lmoustache ln lnapprox lneq lneqq lnot
    lnsim log longleftarrow longleftrightarrow longmapsto longrightarrow looparrowleft looparrowright lor lozenge lq
    lrcorner ltimes lvert lvertneqq maltese mapsto mathbb mathbf mathbin mathcal mathchoice mathclose mathfrak
    mathinner mathit mathop mathopen mathord mathpunct mathrel mathring mathrm mathsf mathsterling mathstrut mathtt
    max measuredangle medspace mho mid min mkern mod models mp mskip mspace mu multimap nLeftarrow nLeftrightarrow
    nRightarrow nVDash nVdash nabla natural ncong ne nearrow neg negmedspace negthickspace negthinspace neq nexists
    ngeq ngeqq ngeqslant ngtr ni nleftarrow nleftrightarrow nleq nleqq nleqslant nless nmid nobreakspace nolimits
    nonumber normalsize not notag notin nparallel nprec npreceq nrightarrow nsim nsubseteq nsubseteqq nsucc nsucceq
    nsupseteq nsupseteqq ntriangleleft ntrianglelefteq ntriangleright ntrianglerighteq nu nvDash nvdash nwarrow o
    odot oe oint omega ominus operatorname oplus oslash otimes over overbrace overleftarrow overleftrightarrow
    overline overrightarrow overset owns parallel partial perp phantom phi pi pitchfork pm pmod pod pounds prec
    precapprox preccurlyeq preceq precnapprox precneqq precnsim precsim prime prod projlim propto psi qquad quad r
    rVert rangle rbrace rbrack rceil relax restriction rfloor rgroup rhd rho right rightarrow
    rightarrowtail rightharpoondown rightharpoonup rightleftarrows rightleftharpoons rightrightarrows
    rightsquigarrow rightthreetimes risingdotseq rmoustache rq rtimes rvert scriptscriptstyle scriptstyle searrow
    sec setminus sf sharp sideset sigma sim simeq sin sinh smile space spadesuit sphericalangle sqcap sqcup sqrt
    sqsubset sqsubseteq sqsupset sqsupseteq square ss stackrel star subset subseteq subseteqq subsetneq subsetneqq
    substack succ succapprox succcurlyeq succeq succnapprox succneqq succnsim succsim sum sup supset supseteq
    supseteqq supsetneq supsetneqq surd swarrow tan tanh tau tbinom text textasciicircum textasciitilde
    textbackslash textbar textbardbl textbf textbraceleft textbraceright textdagger textdaggerdbl textdegree
    textdollar textellipsis textemdash textendash textgreater textit textless textquotedblleft textquotedblright
    textquoteleft textquoteright textregistered textrm textsc textsf textsterling textstyle texttt textunderscore
    textyen tfrac therefore theta thickspace thinspace tilde times to top triangle triangledown triangleleft
    trianglelefteq triangleq triangleright trianglerighteq twoheadleftarrow twoheadrightarrow u ulcorner underbar
    underbrace underleftarrow underleftrightarrow underline underrightarrow underset unlhd unrhd uparrow updownarrow
    upharpoonleft upharpoonright uplus upsilon upuparrows urcorner v vDash varDelta varGamma varLambda varOmega
    varPhi varPi varPsi varSigma varTheta varUpsilon varXi varepsilon varkappa varnothing varphi varpi varrho
    varsigma varsubsetneq varsubsetneqq varsupsetneq varsupsetneqq vartheta vartriangle vartriangleleft
    vartriangleright vdash vdots vec vee veebar vert vphantom wedge widehat widetilde wp wr xi xleftarrow
    xrightarrow yen zeta
"""
STANDARD = frozenset(_STANDARD.split())
ENVIRONMENTS = frozenset(
    (
        "matrix",
        "pmatrix",
        "bmatrix",
        "Bmatrix",
        "vmatrix",
        "Vmatrix",
        "cases",
        "aligned",
        "gathered",
        "array",
        "subarray",
    )
)
_PROVIDING = {
    "cancel": "cancel bcancel xcancel",
    "mathrsfs": "mathscr",
    "braket": "bra ket braket Bra Ket Braket set Set",
    "xcolor": "color textcolor",
    "mathtools": """coloneqq eqqcolon prescript overbracket underbracket xLeftarrow xRightarrow xLeftrightarrow xmapsto
        xleftrightarrow xhookleftarrow xhookrightarrow xrightleftharpoons dcases rcases drcases""",
}
PACKAGES = {name: package for package, names in _PROVIDING.items() for name in names.split()}
COLOURS = "red|green|blue|cyan|magenta|yellow|black|white|gray|brown|lime|olive|orange|pink|purple|teal|violet"
