"""Clew's few ONNX messages are, byte for byte, those of the `onnx` package."""

import numpy as np
from onnx import external_data_helper, helper, numpy_helper

from clew.models import onnx_format as ours


def test_a_model_is_written_as_onnx_writes_it():
    arrays = {
        "transposed": np.arange(600, dtype=np.float32).reshape(2, 300).T,
        "small": np.array([-128, 127], np.int8),
        "places": np.array([0], np.int64),
    }
    options = {"domain": "com.microsoft", "num_heads": 300, "axis": -1, "epsilon": 1e-12}
    given, taken = ("ids", ours.INT64, [1, "tokens"]), ("out", ours.FLOAT)

    nodes = [ours.node("Cast", ["ids"], "x"), ours.node("Fused", ["x", ""], "out", **options)]
    constants = [ours.tensor(name, array) for name, array in arrays.items()]
    graph = ours.graph("g", nodes, constants, [ours.value_info(*given)], ours.value_info(*taken))

    expected = helper.make_graph(
        [
            helper.make_node("Cast", ["ids"], ["x"]),
            helper.make_node("Fused", ["x", ""], ["out"], **options),
        ],
        "g",
        [helper.make_tensor_value_info(*given)],
        [helper.make_tensor_value_info(*taken, None)],
        [numpy_helper.from_array(array, name) for name, array in arrays.items()],
    )
    model = helper.make_model(expected, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    assert ours.model(graph, {"": 17}) == model.SerializeToString()


def test_a_tensor_in_another_file_is_written_as_onnx_writes_it():
    array = np.ones((2, 3), np.int8)
    expected = numpy_helper.from_array(array, "matrix")
    external_data_helper.set_external_data(expected, "model.data", 64, array.nbytes)
    expected.ClearField("raw_data")
    assert ours.external_tensor("matrix", array, "model.data", 64) == expected.SerializeToString()
