"""Prints what the Paddle that runs this knows of op types, as JSON."""

import json

import paddle

core = paddle.base.core
legacy = [proto.type for proto in paddle.base.framework.get_all_op_protos()]
pir = [name for name in dir(core.pir.ops) if not name.startswith("_")]
print(json.dumps({"legacy": legacy, "pir": pir, "kernels": {name: core._get_phi_kernel_name(name) for name in legacy}}))
