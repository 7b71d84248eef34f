// A program for each thing that makes a launch hard to capture or to replay: awkward CASE.

#include <cuda_runtime.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <string>

constexpr int count = 1 << 22;
constexpr int blocks = count / 256;

struct Layer {
  int size;
  const float* weights;
};
struct Model {
  float scale;
  const Layer* layers;
  float* out;
};

static __device__ float bias[256];
__constant__ float gains[4];
__device__ unsigned next_ticket;
__device__ unsigned given_up;

__device__ __noinline__ float weight_of(const Layer& layer, unsigned i) {
  return layer.weights[(i + blockIdx.x) % layer.size];
}

__global__ void through_pointers(Model model) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = weight_of(model.layers[1], i) * gains[i % 4];
  for (unsigned k = 0; k < 64; ++k) sum += bias[(i * 7 + k * k) % 256];
  model.out[i] = model.scale * sum;
}

// The same memory under two names.
__global__ void in_place(const float* from, float* to) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i] + 1;
}

// Does nothing unless its counter is put back.
__global__ void queued(float* out) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(&next_ticket, 1);
  __syncthreads();
  if (ticket < blocks) out[ticket * 256 + threadIdx.x] = 1;
}

// Waits for the last block of the row before, in a way that looks like counting. In another order, all give up after
// `patience` cycles, and spoil the word that is `astray` from their own.
__global__ void chained(unsigned* done, const float* in, float* out, long long patience, size_t astray) {
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  const long long start = clock64();
  bool waits = threadIdx.x == 0 && blockIdx.y > 0;
  while (waits && atomicAdd(&given_up, clock64() - start > patience) == 0)
    waits = atomicAdd(&done[blockIdx.y * gridDim.x - 1], 0) == 0;
  __syncthreads();
  out[block * 256 + threadIdx.x + (waits ? astray : 0)] = in[blockIdx.x * 256 + threadIdx.x] + waits;
  if (threadIdx.x == 0) atomicAdd(&done[block], 1);
}

struct Mirrored {
  const float* on_device;
  float* on_host;
};

__global__ void from_struct(Mirrored from, float* to, bool uses_host) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = (uses_host ? from.on_host : from.on_device)[i] + 1;
}

__global__ void far_apart(const float* from, float* to, size_t step) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  to[i] = from[i / 256 * step + i % 256] + 1;
}

__global__ void textured(cudaTextureObject_t texture, float* out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = tex1Dfetch<float>(texture, i);
}

__global__ void numbered(float* out, size_t size) {
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += count) out[i] = static_cast<float>(i % 1000003);
}

float* filled(size_t size) {
  float* values = nullptr;
  cudaMalloc(&values, size * sizeof(float));
  numbered<<<blocks, 256>>>(values, size);
  return values;
}

void run_through_pointers(float* in, float* out) {
  const Layer layers[] = {{1, nullptr}, {count, in}};
  Layer* on_device = nullptr;
  cudaMalloc(&on_device, sizeof layers);
  cudaMemcpy(on_device, layers, sizeof layers, cudaMemcpyHostToDevice);
  cudaMemcpyToSymbol(bias, in, sizeof bias, 0, cudaMemcpyDeviceToDevice);
  cudaMemcpyToSymbol(gains, in + 1, sizeof gains, 0, cudaMemcpyDeviceToDevice);
  for (int i = 0; i < 5; ++i) through_pointers<<<blocks, 256>>>({2, on_device, out});
}

void run_in_graph(float* out) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t runnable = nullptr;
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  in_place<<<blocks, 256, 0, stream>>>(out, out);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  for (int i = 0; i < 50; ++i) cudaGraphLaunch(runnable, stream);
}

void run_textured(float* in, float* out) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {in, cudaCreateChannelDesc<float>(), count * sizeof(float)};
  const cudaTextureDesc settings{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
  for (int i = 0; i < 50; ++i) textured<<<blocks, 256>>>(texture, out);
}

// Half of the GPU's free memory.
float* huge() {
  size_t free = 0;
  size_t total = 0;
  cudaMemGetInfo(&free, &total);
  float* values = nullptr;
  cudaMalloc(&values, free / 2);
  numbered<<<blocks, 256>>>(values, free / 8);
  return values;
}

void run_chained(const std::string& which, const float* in) {
  unsigned* done = nullptr;
  cudaMalloc(&done, 16 * blocks * sizeof(unsigned));
  float* wide = filled(size_t{16} * count);
  const long long patience = which == "hang" ? 40'000'000'000 : 20'000'000;
  for (int i = 0; i < 50; ++i) {
    cudaMemset(done, 0, 16 * blocks * sizeof(unsigned));
    chained<<<dim3(blocks, 16), 256>>>(done, in, wide, patience, which == "fault" ? size_t{1} << 36U : 0);
  }
}

// Returns in a child, with the memory of its parent, which waits for it.
float* from_another_process() {
  int ends[2] = {};
  if (pipe(ends) != 0) std::exit(EXIT_FAILURE);
  cudaIpcMemHandle_t handle{};
  if (fork() != 0) {
    cudaIpcGetMemHandle(&handle, filled(count));
    cudaDeviceSynchronize();
    int status = 1;
    if (write(ends[1], &handle, sizeof handle) > 0) wait(&status);
    std::exit(status == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  void* memory = nullptr;
  if (read(ends[0], &handle, sizeof handle) > 0) cudaIpcOpenMemHandle(&memory, handle, cudaIpcMemLazyEnablePeerAccess);
  return static_cast<float*>(memory);
}

int main(int argc, char** argv) {
  const std::string which = argc > 1 ? argv[1] : "";
  float* in = which == "shared" ? from_another_process() : filled(count);
  float* out = filled(count);
  if (which == "large") huge();
  if (which == "arena" || which == "spread") in = huge() + count, out = in - count;
  if (which == "chain" || which == "fault" || which == "hang") run_chained(which, in);
  Mirrored mirrored{in, nullptr};
  if (which.find("mirror") == 0) cudaMallocHost(&mirrored.on_host, count * sizeof(float));
  if (which == "mirror_used") cudaMemcpy(mirrored.on_host, in, count * sizeof(float), cudaMemcpyDeviceToHost);
  if (which == "pointers") run_through_pointers(in, out);
  if (which == "graph") run_in_graph(out);
  if (which == "texture") run_textured(in, out);
  if (which == "host") cudaMallocHost(&in, count * sizeof(float));
  if (which == "pool") cudaMallocAsync(&in, count * sizeof(float), nullptr), numbered<<<blocks, 256>>>(in, count);
  for (int i = 0; i < 50; ++i) {
    void* arguments[] = {&in, &out};
    const unsigned zero = 0;
    if (which == "host" || which == "pool" || which == "large") in_place<<<blocks, 256>>>(in, out);
    if (which == "arena" || which == "shared") in_place<<<blocks, 256>>>(in, out);
    if (which == "spread") far_apart<<<blocks, 256>>>(in, out, 8192);
    if (which.find("mirror") == 0) from_struct<<<blocks, 256>>>(mirrored, out, which == "mirror_used");
    if (which == "alias") in_place<<<blocks, 256>>>(out, out);
    if (which == "growing") in_place<<<(i < 10 ? 1 : blocks), 256>>>(in, out);
    if (which == "cooperative") cudaLaunchCooperativeKernel(reinterpret_cast<void*>(in_place), 1, 256, arguments);
    if (which == "queue") cudaMemcpyToSymbol(next_ticket, &zero, sizeof zero), queued<<<blocks, 256>>>(out);
  }
  float last = 0;
  const cudaError_t error = cudaMemcpy(&last, out + count - 1, sizeof last, cudaMemcpyDeviceToHost);
  std::printf("%s %g\n", cudaGetErrorName(error), last);
  return error == cudaSuccess ? EXIT_SUCCESS : EXIT_FAILURE;
}
