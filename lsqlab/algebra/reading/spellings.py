"""Tables of spellings: what each character, LaTeX command and function name stands for."""

import unicodedata

from lsqlab.algebra.names import GREEK

RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾⁼ⁿⁱʲᵏᵖᵐᐟ⸍˙", "0123456789+-()=nijkpm//.", strict=True))
LOWERED = dict(
    zip("₀₁₂₃₄₅₆₇₈₉₊₋₍₎₌ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵧᵦ", "0123456789+-()=aehijklmnoprstuvxyβ", strict=True)
)

_LOOKALIKES = {
    "-": "−–—‐‑‒―﹣˗➖─━⎯",
    "'": "′’‘ʹʼ´`ᵀᵗ⊤⊺⟙⸆ꞌ",
    '"': "″“”",
    "*": "∗⁎✱⋆",
    "·": "⋅∙•・",
    "×": "✕✖⨯",
    "/": "∕⁄÷",
    "|": "∣│ǀ",
    "‖": "∥║ǁ",
    "~": "∼˜",
    "^": "ˆ",
    "[": "【〔⟦",
    "]": "】〕⟧",
    "(": "〖❨",
    ")": "〗❩",
    ",": "、",
    ".": "。",
    "⟨": "〈",
    "⟩": "〉",
    "β": "ßϐ",
    "ε": "ɛ",
    "∑": "⅀",
    " ": "\u200b\u200c\u200d\u2060\u2061\u2062\u2063\ufeff\u00ad\ufe0f▒\u20d7",
    "\u0304": "\u0305¯‾",
    **dict(zip("ABEHIKMNOPTXYZ", "ΑΒΕΗΙΚΜΝΟΡΤΧΥΖ", strict=True)),
    **dict(zip("aceopxy", "асеорху", strict=True)),
}
_KEPT = frozenset([*RAISED, *LOWERED, *"ℓ𝟏𝟙𝟭𝔼𝕍"])


class _Plain(dict[int, str]):
    """The plain form of each character, worked out when first met. It is always one character."""

    def __missing__(self, code: int) -> str:
        plain = unicodedata.normalize("NFKC", character := chr(code))
        if character in _KEPT or len(plain) != 1:
            return character
        return plain if plain == character else self[ord(plain)]


PLAIN = _Plain({ord(one): plain for plain, many in _LOOKALIKES.items() for one in many})
PLAIN.update({ord(one): plain for one, plain in zip("ХНТУЕ", "XHTYE", strict=True)})

INEXACT = frozenset(["\\approx", "\\propto", "\\simeq", "\\pm", "\\mp", *"≈∝≃±∓"])
COMBINING = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u030c": "check"}
NICKNAMES = {"eps": "epsilon", "lam": "lambda", "lamb": "lambda", "lmbda": "lambda", "Id": "I"}
NICKNAMES |= {"Beta": "beta", "Epsilon": "epsilon"}  # as a phone starts a sentence
ARITHMETIC = {"add": "+", "subtract": "-", "divide": "/", "true_divide": "/"}
OF_ENTRIES = {"var": "np.var", "std": "np.std"}
"""In NumPy these are the spread of a vector's entries, and not moments."""


def _table(rows: str) -> dict[str, tuple[str, str]]:
    """Each row is a token's type, its value and its spellings."""
    split = [row.split() for row in rows.strip().splitlines()]
    return {spelling: (row[0], row[1]) for row in split for spelling in row[2:]}


SYMBOLS = _table(r"""
SIGN    +       +
SIGN    -       -
OP      *       *
OP      ·       · \cdot \bullet \ast \centerdot
OP      ×       × \times
OP      /       / \div
OP      @       @ %*%
OP      had     .* ∘ ⊙ \circ \odot
OP      ./      ./
OP      outer   %o%
SUP     ^       ^ **
SUP     .^      .^
SUP     %^%     %^%
SUB     _       _
PRIME   T       ' .' \top \intercal \prime \T \transpose \trans
MEMBER  pinv    † \dagger \dag
OPEN    (       ( \lparen
OPEN    [       [ \lbrack
OPEN    {       { \{ \lbrace
OPEN    ⟨       ⟨ \langle
CLOSE   (       ) \rparen
CLOSE   [       ] \rbrack
CLOSE   {       } \} \rbrace
CLOSE   ⟨       ⟩ \rangle
BAR     |       | \vert \lvert \rvert \mid
BAR     ‖       ‖ || \| \Vert \lVert \rVert \parallel
COMMA   ,       ,
ROW     ;       ; \cr \newline
AMP     &       &
COLON   :       : \colon
DOTS    ...     … ⋯ \dots \ldots \cdots \dotsc \dotsb \vdots \ddots
KEY     over    \over
REL     =       = == ≡ \equiv
REL     :=      := ≔ ≝ ≜ <- \coloneqq \triangleq \coloneq \defeq \doteq
REL     =:      =: ≕ \eqqcolon
REL     !=      != =/= ≠ \ne \neq <>
REL     <       < ≺ \lt \prec
REL     >       > ≻ \gt \succ
REL     <=      <= ≤ ⩽ ≦ ⪯ ≼ \le \leq \leqslant \preceq
REL     >=      >= ≥ ⩾ ≧ ⪰ ≽ \ge \geq \geqslant \succeq
REL     ~       \sim
REL     perp    ⊥ ⟂ \perp \bot
REL     independent ⫫ \indep \independent
REL     in      ∈ \in
ARROW   =>      => ==> -> --> ⇒ ⟹ → ⟶ ∴ ⇨ \Rightarrow \Longrightarrow \implies \therefore
ARROW   =>      \to \rightarrow \longrightarrow \leadsto
ARROW   <=>     <=> <==> <-> ⇔ ⟺ ↔ \iff \Leftrightarrow \Longleftrightarrow \leftrightarrow
WORD    for     ∀ \forall
WORD    because ∵ \because
GAP     gap     $ $$ \( \) \[ \] \quad \qquad \hfill
STOP    .       . ? ∎ □ ■ ✓ ✔ \qed \square \blacksquare \Box \checkmark \qedhere \item \par
STOP    ,       <-- ← ⟵ \leftarrow \longleftarrow
FUNC    min     \min \max \arg \argmin \argmax
FRAC    /       \frac \dfrac \tfrac \cfrac \nicefrac \sfrac
FRAC    d       \pdv \dv
ACCENT  hat     \hat \widehat
ACCENT  tilde   \tilde \widetilde
ACCENT  bar     \bar \overline
ACCENT  check   \check
FUNC    sum     ∑ \sum
FUNC    prod    ∏ \prod
FUNC    partial ∂ \partial
FUNC    grad    ∇ \nabla
FUNC    sqrt    √
FUNC    E       𝔼 \E
FUNC    Var     𝕍
NAME    1       𝟏 𝟙 𝟭 \ones \one
NAME    epsilon \varepsilon
NAME    phi     \varphi
NAME    theta   \vartheta
NAME    sigma   ς
""")
SYMBOLS |= {form: ("NAME", name) for name, sign in GREEK.items() for form in (sign, f"\\{name}")}

FUNCTIONS = {
    spelling: name
    for spelling, (_, name) in _table("""
. tr        tr Tr trace Trace TR TRACE
. det       det Det DET determinant
. rank      rank Rank RANK rk matrix_rank rankMatrix
. norm      norm Norm NORM
. abs       abs Abs ABS absolute fabs
. log       log ln Log Ln LOG LN
. log2      log2
. log10     log10
. exp       exp Exp EXP
. sqrt      sqrt Sqrt SQRT
. sqrtm     sqrtm
. min       min max argmin argmax
. total     total
. chol      chol
. chol2inv  chol2inv
. inv       inv Inv inverse Inverse INV INVERSE
. pinv      pinv ginv
. T         transpose Transpose TRANSPOSE
. diag      diag Diag DIAG diagonal
. E         E
. Var       Var var VAR variance Variance
. Cov       Cov cov COV
. sd        sd SD
. Corr      Corr corr Cor cor
. sum       sum Sum SUM
. prod      prod
. mean      mean
. solve     solve
. lstsq     lstsq qr.solve
. crossprod crossprod inner vdot
. tcrossprod tcrossprod outer
. dot       dot matmul
. multi_dot multi_dot
. einsum    einsum
. multiply  multiply
. power     power pow
. square    square
. matrix_power matrix_power fractional_matrix_power
. eye       eye identity
. ones      ones
. zeros     zeros
. rep       rep
. range     range
. rows      rows nrow NROW len length
. cols      cols ncol NCOL
. shape     shape dim
. rowSums   rowSums
. colSums   colSums
. cbind     cbind column_stack hstack
. rbind     rbind vstack
. matrix    matrix
. same      array asarray float as.numeric as.vector as.matrix drop item squeeze ravel flatten copy
. partial   partial del
. diff      diff derivative deriv
. grad      grad gradient nabla
. hessian   hessian Hessian hess Hess
""").items()
}

BARE_FUNCTIONS = frozenset(
    "tr Tr trace det rank log ln exp sqrt E Var var Cov sum Sum prod partial del grad nabla".split()  # noqa: SIM905
)
"""Those that may be written without brackets, or in a run of letters such as ``nlog``."""

SHORT_WORDS = frozenset(
    "an as at be by do eq go he ie if in is it me my no of ok on or so to up us we".split()  # noqa: SIM905
)
"""English that could be taken for a product of two names."""
