"""Prints how many nodes an ONNX model has, in all its graphs.

Usage: python node_counter.py MODEL
"""

import sys

import onnx


def all_nodes_in(graph: onnx.GraphProto) -> int:
    return len(graph.node) + sum(all_nodes_in(attribute.g) for node in graph.node for attribute in node.attribute)


if __name__ == "__main__":
    print(all_nodes_in(onnx.load(sys.argv[1], load_external_data=False).graph))
