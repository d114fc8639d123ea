// The heap runs out at each allocation in turn, and stays so. The C API gives a code, and its handles can be destroyed.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <memory>

#include "support/device.hpp"
#include "support/spirv.hpp"

#include <renderscale/renderscale.h>

namespace {

/// Negative for no limit.
std::atomic<int> allocationsLeft = -1;

/// The driver and the validation layer share this heap, and must not be starved.
bool isOurs(void* code) {
  Dl_info caller{};
  Dl_info program{};
  dladdr(code, &caller);
  dladdr(&allocationsLeft, &program);
  return caller.dli_fbase == program.dli_fbase ||
         std::string_view(caller.dli_fname).find("/librenderscale_") != std::string_view::npos;
}

void* allocateFor(void* code, size_t size) {
  if (allocationsLeft >= 0 && isOurs(code)) {
    if (allocationsLeft == 0) return nullptr;
    --allocationsLeft;
  }
  return std::malloc(size);
}

}  // namespace

[[gnu::noinline]] void* operator new(size_t size) {
  if (void* memory = allocateFor(__builtin_return_address(0), size)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  // Only retiring asks in this way. It would abandon Vulkan objects, which the validation layer reports.
  return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }

namespace renderscale::test {
namespace {

template <class T, void (*destroy)(T*)>
struct Handle {
  ~Handle() { destroy(made); }
  T* made = nullptr;
};

/// `run` returns its first failure.
template <class Code, class Run>
void expectACodeAtEveryAllocation(Code exhausted, Run run) {
  for (int allowed = 0;; ++allowed) {
    allocationsLeft = allowed;
    const Code code = run();
    allocationsLeft = -1;
    if (code == Code{}) {
      EXPECT_GT(allowed, 2);
      return;
    }
    ASSERT_EQ(code, exhausted) << renderscale_last_error();
    ASSERT_THAT(renderscale_last_error(), testing::HasSubstr("bad_alloc"));
  }
}

#define TRY(...) \
  if (const auto code = (__VA_ARGS__); code != 0) return code

TEST(Exhaustion, OfThePatcherAndThePolicy) {
  const std::vector<uint32_t> words = compile(Stage::Fragment, R"(#version 450
    layout(binding = 0) uniform sampler2D scene;
    layout(location = 0) out vec4 color;
    void main() { color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0); })");
  expectACodeAtEveryAllocation(RENDERSCALE_ERROR_OUT_OF_MEMORY, [&] {
    Handle<renderscale_patcher, renderscale_patcher_destroy> patcher;
    Handle<renderscale_report, renderscale_report_destroy> report;
    Handle<renderscale_policy, renderscale_policy_destroy> policy;
    renderscale_patched patched{sizeof patched};
    const renderscale_texture_info info{sizeof info, {320, 180}};
    renderscale_attachment target{};
    const renderscale_pass pass{sizeof pass, &target, 1, &patched.report, 1};
    renderscale_decision decision{sizeof decision};
    TRY(renderscale_patcher_create(&patcher.made));
    TRY(renderscale_patch(patcher.made, words.data(), words.size(), nullptr, &patched));
    TRY(renderscale_report_copy(patched.report, &report.made));
    TRY(renderscale_policy_create(nullptr, &policy.made));
    TRY(renderscale_policy_set_scale(policy.made, {2, 2}));
    TRY(renderscale_policy_create_texture(policy.made, &info, &target.texture));
    TRY(renderscale_policy_prepare(policy.made, &pass, &decision));
    return renderscale_policy_destroy_texture(policy.made, target.texture);
  });
}

struct OnADevice : testing::Test {
  void SetUp() override { ASSERT_EQ(renderscale_pacer_create(nullptr, nullptr, &pacer.made), RENDERSCALE_OK); }
  void TearDown() override { gpu.throwOnMessages(); }

  VkResult makePresenter() {
    Handle<renderscale_vk_presenter, renderscale_vk_presenter_destroy> presenter;
    return renderscale_vk_presenter_create(&device, &queue, pacer.made, &presenter.made);
  }

  Device& gpu = testDevice();
  const renderscale_vk_device device{vkGetInstanceProcAddr, gpu.instance(), gpu.physical(), gpu.handle()};
  const renderscale_vk_queue queue{sizeof queue, gpu.queue()};
  Handle<renderscale_pacer, renderscale_pacer_destroy> pacer;
};

TEST_F(OnADevice, TheHeapRunsOut) {
  expectACodeAtEveryAllocation(VK_ERROR_OUT_OF_HOST_MEMORY, [&] { return makePresenter(); });
  expectACodeAtEveryAllocation(VK_ERROR_OUT_OF_HOST_MEMORY, [&] {
    Handle<renderscale_vk_context, renderscale_vk_context_destroy> context;
    Handle<renderscale_vk_recorder, renderscale_vk_recorder_destroy> recorder;
    Handle<renderscale_vk_textures, renderscale_vk_textures_destroy> textures;
    const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                 .imageType = VK_IMAGE_TYPE_2D,
                                 .format = VK_FORMAT_R8G8B8A8_UNORM,
                                 .extent = {64, 40, 1},
                                 .mipLevels = 1,
                                 .arrayLayers = 1,
                                 .samples = VK_SAMPLE_COUNT_1_BIT};
    renderscale_texture_id texture{};
    const renderscale_table_entry entry{};
    VkDescriptorBufferInfo table{};
    TRY(renderscale_vk_context_create(&device, nullptr, &context.made));
    TRY(renderscale_vk_recorder_create(context.made, &recorder.made));
    TRY(renderscale_vk_recorder_write_table(recorder.made, &entry, 1, &table));
    TRY(renderscale_vk_textures_create(context.made, nullptr, &textures.made));
    TRY(renderscale_vk_textures_create_texture(textures.made, &info, VK_IMAGE_LAYOUT_GENERAL, 0, &texture));
    TRY(renderscale_vk_context_retire(
        context.made, [](void*) {}, nullptr));
    return renderscale_vk_context_advance(context.made, 1, 1);
  });
}

TEST_F(OnADevice, AThreadCantStart) {
  pthread_attr_t usual;
  pthread_attr_t impossible;
  pthread_getattr_default_np(&usual);
  pthread_attr_init(&impossible);
  pthread_attr_setstacksize(&impossible, SIZE_MAX / 4);
  pthread_setattr_default_np(&impossible);
  const VkResult result = makePresenter();
  pthread_setattr_default_np(&usual);
  EXPECT_EQ(result, VK_ERROR_OUT_OF_HOST_MEMORY);
  EXPECT_EQ(makePresenter(), VK_SUCCESS);
}

}  // namespace
}  // namespace renderscale::test
