"""How far each function, sum and derivative reaches in a product."""

from collections.abc import Sequence

from lsqlab.algebra.errors import ReadError
from lsqlab.algebra.reading import calculus
from lsqlab.algebra.reading.context import Context, Unsized
from lsqlab.algebra.reading.scanning import spelling
from lsqlab.algebra.reading.sums import index_letters
from lsqlab.algebra.reading.syntax import (
    POSTFIX,
    Syntax,
    bare,
    branch,
    cells,
    core,
    factors_of,
    product,
)
from lsqlab.algebra.size import SCALAR

_SIMPLE = frozenset(["NAME", "NUMBER", "prime", "power", "subscript", "group"])


def applied(context: Context, items: Sequence[Syntax]) -> list[Syntax]:
    """`items` with each function, sum and derivative joined to its operand."""
    done: list[Syntax] = []  # from the right, so that operands are ready before their operators
    for item in reversed(items):
        head = core(item)
        if item.type == "SIGN":
            done[-1] = branch("sum", [item, done[-1]])
        elif item.type == "OP":
            done.append(item)
        elif calculus.is_d(context, item) and _is_numerator(context, item, done):
            continue
        elif head.type == "FUNC" and not (head.value == "partial" and item.type != "subscript"):
            _operate(context, item, head, done)
        elif done and _is_capital_d(context, item):
            operator = branch("subscript", [head.standing("FUNC", "grad"), *item.children[1:]])
            _operate(context, operator, operator.children[0], done)
        elif head.type == "NAME" and done and _is_called(context, item, head, done[-1]):
            done[-1] = _under_scripts(item, done[-1])
        elif item.type in ("fraction", "group") and (
            found := calculus.fraction_derivative(context, item)
        ):
            if (
                found[0]
                and _is_bracketed(item)
                and not (done and calculus.is_point(context, done[-1]))
            ):
                done.append(item)  # the brackets may be a function's, and must end its reach
            else:
                _differentiate(context, *found, [item], done)
        else:
            done.append(item)
    if stray := next((item for item in done if core(item).type == "FUNC"), None):
        raise ReadError("Write a derivative as ∂f/∂β.", stray.span)
    return done[::-1]


def _is_bracketed(item: Syntax) -> bool:
    """Whether this is a fraction in brackets that can be seen."""
    return item.type == "group" and item.children[0].value in "([" and bare(item).type == "fraction"


def _is_capital_d(context: Context, item: Syntax) -> bool:
    """Whether this is the D_β of D_β f."""
    plain = item.type == "subscript" and item.children[0].matches("NAME", "D")
    return plain and bare(item.children[-1]).matches("NAME", "beta")


def _is_numerator(context: Context, sign: Syntax, done: list[Syntax]) -> bool:
    """If `sign` starts ∂f/∂a, put that derivative in its place."""
    rest = done[:-200:-1]
    slash = next((at for at, item in enumerate(rest) if item.matches("OP", "/")), len(rest))
    below = rest[slash + 1 :]
    bracketed = bool(below) and below[0].type == "group" and len(below[0].children) == 3
    inside = factors_of(below[0].children[1]) if bracketed else below
    if not inside or not calculus.is_d(context, inside[0]):
        return False
    if (found := calculus.leibniz(context, [sign], inside)) is None:
        return False
    variables, used = found[0], 1 if bracketed else found[1]
    del done[len(done) - slash - 1 - used :]
    _differentiate(context, rest[:slash], variables, [sign, below[used - 1]], done)
    return True


def _differentiate(
    context: Context, above: list[Syntax], by: list[Syntax], at: list[Syntax], done: list[Syntax]
) -> None:
    if not above:
        body = _rest(context, at[-1], done)
        done.append(calculus.derivative(body, by, at[0], body))
    elif done and calculus.is_point(context, done[-1]):
        done[-1] = calculus.at_point(calculus.derivative(product(above), by, *at), done[-1])
    else:
        done.append(calculus.derivative(product(above), by, *at))


def _rest(context: Context, operator: Syntax, done: list[Syntax], count: int = 0) -> Syntax:
    """Take what follows an operator: `count` items, or else the rest of the product."""
    taken = [done.pop() for _ in range(min(count or len(done), len(done)))]
    if taken and taken[0].matches("OP", "*", "·"):
        del taken[0]
    if not taken or taken[0].type == "OP":
        raise ReadError(f"Something is missing after {context.quote(operator)}.", operator.span)
    return product(taken)


def _operate(context: Context, item: Syntax, head: Syntax, done: list[Syntax]) -> None:
    """Join a function or an operator to what follows it."""
    if head.value == "min":
        raise ReadError("A minimum or a maximum cannot be checked: write an inequality.", head.span)
    bracket = core(done[-1]) if done else head
    called = bracket.type == "group" and bracket.children[0].value in "({["
    word = context.text[head.start : head.end].strip("{}").isalpha() and head.end - head.start > 1
    listed = called and bool(cells(bracket)[1]) and cells(bracket)[1] != ["over"]
    if head.value in ("sum", "prod") and listed and cells(bracket)[1][0] == "=" and len(done) > 1:
        item = branch("subscript", [item, head, done.pop()])  # sum(i=1..n) a_i
        listed = called = False
    if head.value in ("sum", "prod") and not (
        called and word and item is head and _sums_brackets(context, head, done)
    ):
        done.append(branch("series", [item, _rest(context, item, done)]))
    elif head.value in ("grad", "hessian", "partial") and not (listed and item is head):
        first = done[-1] if done else head
        alone = first.type == "call" or (
            first.type == "NAME" and f"{first.value}()" in context.notation
        )
        alone = alone or (word and first.type == "group")
        done.append(branch("gradient", [item, _rest(context, item, done, int(alone))]))
    elif called and head.value == "E" and (count := _moment_reach(context, done)):
        done.append(branch("call", [item, _rest(context, item, done, count)]))
    elif called:
        done[-1] = _under_scripts(item, done[-1])
    else:
        count = 1
        while head.value != "sqrt" and count < len(done) and _continues(done[-count - 1]):
            count += 1
        done.append(branch("call", [item, _rest(context, item, done, count)]))


def _moment_reach(context: Context, done: list[Syntax]) -> int:
    """How many items E covers in E(Y - m)² and E(Y - m)(Y - m)ᵀ, as statisticians write them."""
    first, group = done[-1], core(done[-1])
    if group.children[0].value != "(" or bare(group).type != "sum":
        return 0
    if first.type == "power" and bare(first.children[-1]).matches("NUMBER", "2"):
        return 1
    for count, item in enumerate(done[-2:-7:-1], 2):
        if item.type == "OP":
            break
        if spelling(list(core(item).walk())) == spelling(list(group.walk())):
            return count
    return 0


def _sums_brackets(context: Context, word: Syntax, done: list[Syntax]) -> bool:
    """Whether ``sum(…)`` ends with its brackets. ``sum(x_i - m)^2`` is read as Σ would be."""
    group = core(done[-1])
    if context.dialect != "plain" or cells(group)[1] or not index_letters(context, group):
        return word.end == group.start or bool(cells(group)[1]) or done[-1] is group
    goes_on = done[-1] is not group or (len(done) > 1 and index_letters(context, done[-2]))
    return word.end == group.start and not (goes_on and bare(group).type == "sum")


def _continues(item: Syntax) -> bool:
    """Whether a function without brackets reaches over `item`, as log does in log 2πσ²."""
    return item.type in _SIMPLE and core(item).type in ("NAME", "NUMBER", "group")


def _is_called(context: Context, item: Syntax, head: Syntax, following: Syntax) -> bool:
    """Whether a name before brackets is a function, and not a factor."""
    group = core(following)
    if group.type != "group" or group.children[0].value != "(":
        return False
    if head.value == "M" and item.type == "subscript":
        return "M_#" not in context.notation
    if item.type not in ("NAME", "prime"):
        return False
    if head.value == "c" and item is head and ("," in cells(group)[1] or context.dialect == "r"):
        return True
    if (
        head.value not in context.notation
        and f"{head.value}_{bare(group).value}" in context.notation
    ):
        return "hat" in bare(group).value or "tilde" in bare(group).value
    if head.value == "I" and item is head and item.end == group.start and len(group.children) == 3:
        return group.children[1].matches("NAME", "n", "k")
    if head.value == "t" and context.dialect == "r":
        return True
    if (symbol := context.notation.find(f"{head.value}()")) is not None:
        arguments = cells(group)[0]
        if len(arguments) != len(symbol.parameters) or len(arguments) > 1:
            return len(arguments) > 1
        argument = context.attempt(arguments[0])
        return isinstance(argument, Unsized) or argument.shape == symbol.parameters[0].shape
    symbol = context.notation.find(head.value)
    if symbol is None or symbol.definition is None or symbol.shape != SCALAR:
        return False
    stems = [core(cell).value.removesuffix("hat") for cell in cells(group)[0]]
    free = {name.data.name for name in symbol.definition.free if name.op == "sym"}
    return bool(stems) and item.end == group.start and set(stems) <= free & {"beta", "b", "sigma"}


def _under_scripts(function: Syntax, operand: Syntax) -> Syntax:
    """Apply `function` to the brackets in `operand` before their scripts: E(Y)ᵀ is (E(Y))ᵀ."""
    layers = []
    while operand.type in POSTFIX:
        layers.append(operand)
        operand = operand.children[0]
    result = branch("call", [function, operand])
    for layer in reversed(layers):
        result = branch(layer.type, [result, *layer.children[1:]])
    return result
