// The choices that select a set of kernels.
#pragma once

namespace bora {

/// `automatic` is D2Q9 in 2D and D3Q19 in 3D.
enum class Lattice { automatic, d2q9, d3q19, d3q27 };

/// Of the stored state. `fp16` is dithered fixed point, computed on in FP32.
enum class Precision { fp32, fp64, fp16 };

const char* name_of(Lattice lattice);
const char* name_of(Precision precision);

}  // namespace bora
