"""Runs jobs in PaddlePaddle, in processes whose crashes do no harm."""
