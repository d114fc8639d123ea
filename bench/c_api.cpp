// bench-c-api: what the same calls cost through the C API and through C++.
#include <array>
#include <stdexcept>

#include <benchmark/benchmark.h>

#include <renderscale/c/vulkan.h>
#include <renderscale/renderscale.h>
#include <renderscale/pacing.hpp>
#include <renderscale/patch.hpp>
#include <renderscale/vulkan/recorder.hpp>

#include "bench/modules.hpp"
#include "support/device.hpp"

namespace {

using namespace renderscale;
using Words = std::span<const uint32_t>;

constexpr uint32_t kTextures = 4;
constexpr uint32_t kEntries = 2;

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error(std::string("a call failed. ") + renderscale_last_error());
}

const test::Device& device() {
  static const test::Device kDevice(test::Validation::Off);
  return kDevice;
}

// The same host twice. Its one draw has a target and four textures, and its table is in push constants.

class Cpp {
public:
  explicit Cpp(Words shader) : shaders_{&patcher_.patch(shader)->report} {
    policy_.setScale(2);
    targets_[0] = {policy_.create({.size = {1280, 720}})};
    for (uint32_t i = 0; i < kTextures; ++i) textures_[i] = {policy_.create({.size = {1280, 720}}), 0, i};
    decision_ = policy_.prepare(pass_);
  }

  void patch(Words shader) { require(static_cast<bool>(patcher_.patch(shader))); }
  void prepare() { policy_.prepare(pass_); }
  void fill() { fillTable(table_, tableEntry(decision_.target), pass_.shaders, pass_.textures, decision_.textures); }
  void begin(VkCommandBuffer commands) { recorder_.begin(commands); }
  void bind(VkPipelineLayout layout, uint32_t width) {
    decision_.target.host.width = width;
    require(static_cast<bool>(recorder_.bindTables({layout}, pass_, decision_)));
  }
  void pace() {
    const FrameId frame = pacer_.submitted(pacer_.beginFrameNow());
    pacer_.waitToPresent(frame);
    pacer_.gpuFinished(frame);
  }
  void readTimings() { pacer_.timings(timings_); }

private:
  Patcher patcher_{{.table = TableInPushConstants()}};
  Policy policy_;
  Pacer pacer_;
  vulkan::Context context_ = *vulkan::Context::create(device().host());
  vulkan::Recorder recorder_{context_};
  std::array<Attachment, 1> targets_;
  std::array<const Report*, 1> shaders_;
  std::array<BoundTexture, kTextures> textures_;
  Pass pass_{targets_, shaders_, textures_};
  Decision decision_;
  std::array<TableEntry, kEntries> table_;
  std::array<FrameTimings, kFrameHistory> timings_;
};

class C {
public:
  explicit C(Words shader) {
    const renderscale_vk_device host{vkGetInstanceProcAddr, device().instance(), device().physical(),
                                     device().handle()};
    renderscale_patcher_create(&patcher_);
    renderscale_policy_create(nullptr, &policy_);
    renderscale_pacer_create(nullptr, nullptr, &pacer_);
    renderscale_vk_context_create(&host, nullptr, &context_);
    renderscale_vk_recorder_create(context_, &recorder_);
    patch(shader);
    renderscale_policy_set_scale(policy_, {2, 2});
    target_ = {create()};
    for (uint32_t i = 0; i < kTextures; ++i) textures_[i] = {create(), 0, i};
    prepare();
  }
  C(const C&) = delete;
  C& operator=(const C&) = delete;
  ~C() {
    renderscale_vk_recorder_destroy(recorder_);
    renderscale_vk_context_destroy(context_);
    renderscale_pacer_destroy(pacer_);
    renderscale_policy_destroy(policy_);
    renderscale_patcher_destroy(patcher_);
  }

  void patch(Words shader) {
    require(renderscale_patch(patcher_, shader.data(), shader.size(), &options_, &patched_) == RENDERSCALE_OK);
  }
  void prepare() { require(renderscale_policy_prepare(policy_, &pass_, &decision_) == RENDERSCALE_OK); }
  void fill() {
    const renderscale_table_entry target = renderscale_image_entry(decision_.target);
    require(renderscale_fill_table(table_.data(), kEntries, target, &pass_, &decision_) == RENDERSCALE_OK);
  }
  void begin(VkCommandBuffer commands) { renderscale_vk_recorder_begin(recorder_, commands); }
  void bind(VkPipelineLayout layout, uint32_t width) {
    decision_.target.host.width = width;
    require(renderscale_vk_recorder_bind_tables(recorder_, {layout}, &pass_, &decision_) == VK_SUCCESS);
  }
  void pace() {
    const renderscale_frame frame = renderscale_pacer_submitted(pacer_, renderscale_pacer_begin_frame_now(pacer_));
    renderscale_pacer_wait_to_present(pacer_, frame);
    renderscale_pacer_gpu_finished(pacer_, frame, RENDERSCALE_NO_TIME);
  }
  void readTimings() { renderscale_pacer_timings(pacer_, timings_.data(), timings_.size()); }

private:
  renderscale_texture_id create() {
    const renderscale_texture_info info{.structSize = sizeof info, .size = {1280, 720}};
    renderscale_texture_id id{};
    renderscale_policy_create_texture(policy_, &info, &id);
    return id;
  }

  renderscale_patcher* patcher_ = nullptr;
  renderscale_policy* policy_ = nullptr;
  renderscale_pacer* pacer_ = nullptr;
  renderscale_vk_context* context_ = nullptr;
  renderscale_vk_recorder* recorder_ = nullptr;
  renderscale_patch_options options_{sizeof options_, RENDERSCALE_PLACE_IN_PUSH_CONSTANTS};
  renderscale_patched patched_{sizeof patched_};
  renderscale_attachment target_{};
  std::array<renderscale_bound_texture, kTextures> textures_{};
  renderscale_pass pass_{sizeof pass_, &target_, 1, &patched_.report, 1, textures_.data(), kTextures};
  renderscale_decision decision_{sizeof decision_};
  std::array<renderscale_table_entry, kEntries> table_{};
  std::array<renderscale_frame_timings, kFrameHistory> timings_{};
};

std::vector<uint32_t> shaderWith(int64_t fetches) {
  return bench::generateModule("fetches", static_cast<int>(fetches)).words;
}

template <class Host>
void patch(benchmark::State& state) {
  const std::vector<uint32_t> shader = shaderWith(state.range(0));
  Host host(shader);
  for (auto _ : state) host.patch(shader);
}

template <class Host>
void prepare(benchmark::State& state) {
  Host host(shaderWith(1));
  for (auto _ : state) host.prepare();
}

template <class Host>
void fill(benchmark::State& state) {
  Host host(shaderWith(1));
  for (auto _ : state) host.fill();
}

/// The table changes with every draw, or never.
template <class Host>
void bind(benchmark::State& state) {
  constexpr uint32_t kDraws = 4096;
  const auto changes = static_cast<uint32_t>(state.range(0));
  const VkPushConstantRange range{VK_SHADER_STAGE_ALL, 0, kEntries * sizeof(TableEntry)};
  const auto layout = device().create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &range});
  Host host(shaderWith(1));
  while (state.KeepRunningBatch(kDraws)) {
    const auto pool = device().commandPool();
    host.begin(device().beginIn(pool.get()));
    for (uint32_t draw = 0; draw < kDraws; ++draw) host.bind(layout.get(), 2560 + (draw & changes));
  }
}

template <class Host>
void pace(benchmark::State& state) {
  Host host(shaderWith(1));
  for (auto _ : state) host.pace();
}

template <class Host>
void readTimings(benchmark::State& state) {
  Host host(shaderWith(1));
  for (size_t frame = 0; frame < kFrameHistory; ++frame) host.pace();
  for (auto _ : state) host.readTimings();
}

BENCHMARK(patch<Cpp>)->ArgName("fetches")->Arg(1)->Arg(4096);
BENCHMARK(patch<C>)->ArgName("fetches")->Arg(1)->Arg(4096);
BENCHMARK(prepare<Cpp>);
BENCHMARK(prepare<C>);
BENCHMARK(fill<Cpp>);
BENCHMARK(fill<C>);
BENCHMARK(bind<Cpp>)->ArgName("changes")->Arg(0)->Arg(1);
BENCHMARK(bind<C>)->ArgName("changes")->Arg(0)->Arg(1);
BENCHMARK(pace<Cpp>);
BENCHMARK(pace<C>);
BENCHMARK(readTimings<Cpp>);
BENCHMARK(readTimings<C>);

}  // namespace

BENCHMARK_MAIN();
