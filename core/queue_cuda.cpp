// A GPU's queue is a CUDA stream, and what it records is a CUDA graph.
#include <nvtx3/nvToolsExt.h>

#include "core/cuda.hpp"
#include "core/gpu.hpp"
#include "core/profile.hpp"

namespace bora::gpu {
namespace {

std::shared_ptr<CUevent_st> create_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, flags), "making an event");
  return {event, cudaEventDestroy};
}

std::shared_ptr<CUstream_st> create_stream(bool urgent) {
  use_own_gpu();
  int lowest = 0, highest = 0;
  check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "opening the GPU");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, urgent ? highest : lowest),
        "opening the GPU");
  return {stream, cudaStreamDestroy};
}

class GpuQueue final : public Queue {
 public:
  explicit GpuQueue(bool urgent)
      : stream_(create_stream(urgent)), event_(create_event(cudaEventDisableTiming)) {}

  Device device() const override { return Device::gpu; }
  void* stream() const override { return stream_.get(); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()), "copying");
  }

  // While recording, this also draws the waiting queue into the graph, or joins the other one back.
  void wait_for(Queue& other) override {
    if (other.device() == Device::cpu || &other == this) return;
    check(cudaEventRecord(event_.get(), stream_of(other)), "ordering two queues");
    check(cudaStreamWaitEvent(stream_.get(), event_.get(), 0), "ordering two queues");
  }

  void finish() override { check(cudaStreamSynchronize(stream_.get()), "waiting for the GPU"); }

  std::function<void()> record(std::function<void()> enqueue) override {
    if (profiling()) return enqueue;  // the pieces of a graph cannot be timed
    cudaGraphExec_t instance = nullptr;
    check(cudaGraphInstantiateWithFlags(&instance, capture(enqueue).get(),
                                        cudaGraphInstantiateFlagUseNodePriority),
          "preparing a graph");
    return [graph = std::shared_ptr<CUgraphExec_st>(instance, cudaGraphExecDestroy), stream = stream_] {
      check(cudaGraphLaunch(graph.get(), stream.get()), "starting a graph");
    };
  }

 private:
  std::shared_ptr<CUgraph_st> capture(const std::function<void()>& enqueue) {
    // Relaxed, so that buffers may come and go meanwhile, on this thread or another.
    check(cudaStreamBeginCapture(stream_.get(), cudaStreamCaptureModeRelaxed), "recording a graph");
    cudaGraph_t graph = nullptr;
    try {
      enqueue();
    } catch (...) {
      if (cudaStreamEndCapture(stream_.get(), &graph) == cudaSuccess) cudaGraphDestroy(graph);
      cudaGetLastError();
      throw;
    }
    check(cudaStreamEndCapture(stream_.get(), &graph), "recording a graph");
    return {graph, cudaGraphDestroy};
  }

  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<CUevent_st> event_;
};

cudaEvent_t event_of(const Mark& mark) { return static_cast<cudaEvent_t>(mark.get()); }

}  // namespace

std::unique_ptr<Queue> create_queue(bool urgent) { return std::make_unique<GpuQueue>(urgent); }

Mark mark(Queue& queue) {
  const auto event = create_event(cudaEventDefault);
  check(cudaEventRecord(event.get(), stream_of(queue)), "timing the GPU");
  return event;
}

std::optional<double> seconds_between(const Mark& earlier, const Mark& later, bool wait) {
  const cudaError_t state = wait ? cudaEventSynchronize(event_of(later)) : cudaEventQuery(event_of(later));
  if (state == cudaErrorNotReady) return {};
  check(state, "timing the GPU");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, event_of(earlier), event_of(later)), "timing the GPU");
  return 1e-3 * milliseconds;
}

void push_range(const char* name) { nvtxRangePushA(name); }
void pop_range() { nvtxRangePop(); }

}  // namespace bora::gpu
