#pragma once

// The shape rules. They serve before a run, when sizes may be unknown, and before each kernel, which relies on their
// checks. A size that depends on the data is left unknown, for the kernel to settle.

namespace shears {
class Call;
}

namespace shears::rule {

// elements.cpp
void leftToKernel(Call& call);
void same(Call& call);
void copy(Call& call);
void likeFirst(Call& call);
void cast(Call& call);
void test(Call& call);
void dequantised(Call& call);
void elementwise(Call& call);
void comparison(Call& call);
void choice(Call& call);
void reduction(Call& call);
void summation(Call& call);
void logicalReduction(Call& call);
void runningSum(Call& call);
void extremePosition(Call& call);
void topK(Call& call);
void filled(Call& call);
void literalList(Call& call);
void range(Call& call);
void evenSteps(Call& call);
void identity(Call& call);

// reshaping.cpp
void reshape(Call& call);
void transpose(Call& call);
void squeeze(Call& call);
void unsqueeze(Call& call);
void flatten(Call& call);
void flattenToMatrix(Call& call);
void shape(Call& call);
void shape64(Call& call);
void length(Call& call);
void expand(Call& call);
void tile(Call& call);
void pixelShuffle(Call& call);

// indexing.cpp
void concat(Call& call);
void split(Call& call);
void pack(Call& call);
void item(Call& call);
void stack(Call& call);
void unstack(Call& call);
void slice(Call& call);
void gather(Call& call);
void gatherNd(Call& call);
void likeIndex(Call& call);
void selection(Call& call);
void nonzero(Call& call);
void pad(Call& call);
void padImage(Call& call);
void meshgrid(Call& call);
void oneHot(Call& call);

// layers.cpp
void convolution(Call& call);
void transposedConvolution(Call& call);
void pooling(Call& call);
void poolingWithIndex(Call& call);
void resize(Call& call);
void gridSample(Call& call);
void matrixProduct(Call& call);
void flatProduct(Call& call);
void embedding(Call& call);
void oldEmbedding(Call& call);
void layerNorm(Call& call);
void crossEntropy(Call& call);

// heads.cpp
void detections(Call& call);
void proposals(Call& call);
void yoloBoxes(Call& call);
void priorBoxes(Call& call);
void decodedBoxes(Call& call);
void regions(Call& call);
void rnn(Call& call);
void recurrence(Call& call);
void tags(Call& call);
void viterbi(Call& call);
void perSequence(Call& call);

} // namespace shears::rule
