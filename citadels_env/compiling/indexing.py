"""A compiler for code that never counts from the end of an array.

numba tests the sign of each index, except an unsigned one. Its bounds checks then refuse what was a negative number.
"""

from typing import Any

from numba import types
from numba.core import compiler, compiler_machinery, ir, typed_passes


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([_unsigned(axis) for axis in index])
    return types.uintp if isinstance(index, types.Integer) else index


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignIndexes(compiler_machinery.FunctionPass):
    """A constant index is another kind of node, and keeps its sign."""

    _name = "citadels_unsign_indexes"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for node, signature in list(state.calltypes.items()):
            indexes = isinstance(node, ir.SetItem) or (isinstance(node, ir.Expr) and node.op == "getitem")
            if indexes and isinstance(signature.args[0], types.Array):
                array, index, *value = state.calltypes.pop(node).args
                state.calltypes[node] = signature.replace(args=(array, _unsigned(index), *value))
        return True


class UnsignedIndexing(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_UnsignIndexes, typed_passes.NoPythonSupportedFeatureValidation)
        passes.finalize()
        return [passes]
