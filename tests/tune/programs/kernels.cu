// Kernels as people first write them. The host tests rewrite their PTX, and ../on_gpu.py tunes them.

// Each block scores one query against 128 keys.
extern "C" __global__ void scores(const float4* keys, const float4* queries, float* out) {
  const float4 query = queries[blockIdx.y * 32 + threadIdx.x % 32];
  for (unsigned key = blockIdx.x * 128 + threadIdx.x / 32; key < blockIdx.x * 128 + 128; key += 8) {
    const float4 k = keys[key * 32 + threadIdx.x % 32];
    float sum = k.x * query.x + k.y * query.y + k.z * query.z + k.w * query.w;
    for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
    if (threadIdx.x % 32 == 0) out[blockIdx.y * gridDim.x * 128 + key] = sum;
  }
}

extern "C" __global__ void stencil(const float4* in, float4* out) {
  const int width = gridDim.x * blockDim.x;
  const int plane = width * gridDim.y;
  const int at = (blockIdx.z + 2) * plane + blockIdx.y * width + blockIdx.x * blockDim.x + threadIdx.x;
  float4 sum = in[at];
  const int neighbours[] = {-2 * plane, -plane, -width, width, plane, 2 * plane};
  for (const int offset : neighbours) {
    const float4 v = in[at + offset];
    sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w};
  }
  out[at - 2 * plane] = sum;
}

extern "C" __global__ void flat_stencil(const float4* in, float4* out, int plane) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  float4 sum = {};
  for (int z = 0; z < 5; ++z) {
    const float4 v = in[at + z * plane];
    sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w};
  }
  out[at] = sum;
}

// Of 8-bit matrices, with b transposed. Each of four warps makes 64 x 64 results.
extern "C" __global__ void product(const uint4* a, const uint4* b, int* out, int depth) {
  const int lane = threadIdx.x % 32;
  const int row = blockIdx.y * 128 + threadIdx.x / 64 * 64 + lane / 4;
  const int column = blockIdx.x * 128 + threadIdx.x / 32 % 2 * 64;
  const auto multiply = [](int2& upper, int2& lower, uint4 left, uint2 right) {
    asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+r"(upper.x), "+r"(upper.y), "+r"(lower.x), "+r"(lower.y)
        : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
  };
  int2 sums[8][8] = {};
#pragma unroll 1
  for (int k = lane % 4; k < depth; k += 4) {
#pragma unroll
    for (int tile = 0; tile < 32; ++tile) {
      const int i = tile / 8 * 2;
      const int j = tile % 8;
      const uint4 x = a[(row + 8 * i) * depth + k];
      const uint4 y = a[(row + 8 * i + 8) * depth + k];
      const uint4 z = b[(column + lane / 4 + 8 * j) * depth + k];
      multiply(sums[i][j], sums[i + 1][j], {x.x, y.x, x.y, y.y}, {z.x, z.y});
      multiply(sums[i][j], sums[i + 1][j], {x.z, y.z, x.w, y.w}, {z.z, z.w});
    }
  }
#pragma unroll
  for (int tile = 0; tile < 64; ++tile) {
    const int at = (row + tile / 8 * 8) * gridDim.x * 128 + column + tile % 8 * 8 + lane % 4 * 2;
    out[at] = sums[tile / 8][tile % 8].x;
    out[at + 1] = sums[tile / 8][tile % 8].y;
  }
}

extern "C" __global__ void lookups(const unsigned* table, unsigned* out, unsigned mask, int rounds) {
  unsigned state = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = 0;
  for (int i = 0; i < rounds; ++i) {
    state = state * 1664525U + 1013904223U;
    sum += table[state >> 8 & mask];
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void nearest(const float* points, const float* centroids, int* out, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float point[8];
  for (int d = 0; d < 8; ++d) point[d] = points[d * gridDim.x * blockDim.x + i];
  float least = 1e30F;
  int best = 0;
  for (int c = 0; c < count; ++c) {
    float distance = 0;
    for (int d = 0; d < 8; ++d) distance += (point[d] - centroids[c * 8 + d]) * (point[d] - centroids[c * 8 + d]);
    if (distance < least) least = distance, best = c;
  }
  out[i] = best;
}

extern "C" __global__ void network(const float* in, const float* weights, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x[16];
  for (int k = 0; k < 16; ++k) x[k] = in[i] + k;
  float result = 0;
#pragma unroll
  for (int neuron = 0; neuron < 24; ++neuron) {
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 16; ++k) sum += weights[neuron * 16 + k] * x[k];
    result += fmaxf(sum, 0);
  }
  out[i] = result;
}

extern "C" __global__ void filter(const float* image, const float* taps, float* out, int width) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int row = 0; row < 7; ++row) {
    for (int column = 0; column < 7; ++column) sum += taps[row * 7 + column] * image[(y + row) * width + x + column];
  }
  out[y * width + x] = sum;
}

// A warp for each row.
extern "C" __global__ void sparse(const float* values, const unsigned* columns, const float* x, float* y,
                                  unsigned width, int length) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int k = row * length + threadIdx.x % 32; k < row * length + length; k += 32)
    sum += values[k] * x[__umulhi(columns[k], width)];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) y[row] = sum;
}

// A thread for each row.
extern "C" __global__ void sparse_rows(const float* values, const unsigned* columns, const float* x, float* y,
                                       unsigned width, int length) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = row * length; k < row * length + length; ++k) sum += values[k] * x[__umulhi(columns[k], width)];
  y[row] = sum;
}

extern "C" __global__ void member(const float* records, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * records[i * 8];
}

extern "C" __global__ void saxpy(const float4* x, float4* y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 a = x[i];
  const float4 b = y[i];
  y[i] = {a.x + b.x / 2, a.y + b.y / 2, a.z + b.z / 2, a.w + b.w / 2};
}

extern "C" __global__ void gather(const float4* rows, const unsigned* which, float4* out, unsigned mask) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = rows[(which[i / 64] & mask) * 64 + i % 64];
}

// A block for each row of 4,096.
extern "C" __global__ void normalise(const float* rows, float* out) {
  __shared__ float parts[8];
  float sum = 0;
  for (int i = threadIdx.x; i < 4096; i += 256) sum += rows[blockIdx.x * 4096 + i] * rows[blockIdx.x * 4096 + i];
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0U, sum, distance);
  parts[threadIdx.x / 32] = sum;
  __syncthreads();
  sum = 0;
  for (const float part : parts) sum += part;
  for (int i = threadIdx.x; i < 4096; i += 256) out[blockIdx.x * 4096 + i] = rows[blockIdx.x * 4096 + i] * rsqrtf(sum);
}

// All SMs read the lines of a working set at random, each after the last.
extern "C" __global__ void wander(const unsigned* data, unsigned* out, unsigned lines, int rounds) {
  unsigned state = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 2654435761U;
  unsigned sum = 0;
  for (int i = 0; i < rounds; ++i) {
    state = state * 747796405U + 2891336453U;
    sum += data[__umulhi(state, lines) * 32 + (threadIdx.x + (sum == 1)) % 32];
  }
  out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void histogram(const unsigned* bins, const float* weights, float* sums) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[bins[i] % 65536], weights[i]);
}
