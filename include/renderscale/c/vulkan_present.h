// Gets a scaled picture onto the display: filtering it to the window's size, and paced presenting.
// See vulkan/output_filter.hpp, vulkan/presenter.hpp and vulkan/swapchain.hpp.
#pragma once

#include <renderscale/c/pacing.h>
#include <renderscale/c/vulkan.h>

// The output filter.

typedef uint32_t renderscale_vk_filter;
enum {
  RENDERSCALE_VK_FILTER_AREA,      ///< each pixel is the mean of all that it covers, so no supersampling is lost
  RENDERSCALE_VK_FILTER_BILINEAR,  ///< skips texels once the picture is over twice the window's size
  RENDERSCALE_VK_FILTER_NEAREST,
  RENDERSCALE_VK_FILTER_BICUBIC,  ///< Catmull-Rom, widened where the picture shrinks
  RENDERSCALE_VK_FILTER_SHARP     ///< for a picture smaller than the window: smooths edges along their length
};

typedef struct renderscale_vk_filter_options {
  size_t structSize;
  renderscale_vk_filter filter;
  float sharpness;   ///< from 0 to 1, for the sharp filter
  bool linearLight;  ///< for sRGB values in a UNORM view: filters the light that they stand for
} renderscale_vk_filter_options;

/// What the filter draws into. Give a subpass with one single-sampled colour attachment or, for dynamic rendering, that
/// attachment's format.
typedef struct renderscale_vk_output_target {
  size_t structSize;
  VkRenderPass renderPass;
  uint32_t subpass;
  VkFormat format;
} renderscale_vk_output_target;

typedef struct renderscale_vk_picture {
  size_t structSize;
  VkImageView view;  ///< 2D and single-sampled. An sRGB view is averaged in linear light
  renderscale_resolution resolution;
  VkImageLayout layout;  ///< GENERAL by default
  VkRect2D crop;         ///< in native texels; all of it by default
  bool flipY;
  VkFormat format;  ///< the view's, if its image has optimal tiling; optional, but it makes the filters faster
} renderscale_vk_picture;

/// Use an output filter from one thread at a time.
typedef struct renderscale_vk_output renderscale_vk_output;

RENDERSCALE_C_API VkResult renderscale_vk_output_create(renderscale_vk_context* context,
                                                        const renderscale_vk_output_target* target,
                                                        renderscale_vk_output** output);
RENDERSCALE_C_API void renderscale_vk_output_destroy(renderscale_vk_output* output);
/// Draws the picture into the rectangle `where`, which is in the window's pixels. Call it inside your render pass. It
/// overwrites all graphics state.
RENDERSCALE_C_API VkResult renderscale_vk_output_draw(renderscale_vk_output* output, renderscale_vk_recorder* recorder,
                                                      const renderscale_vk_picture* picture, VkRect2D where,
                                                      renderscale_vk_filter filter);
RENDERSCALE_C_API VkResult renderscale_vk_output_draw_with(renderscale_vk_output* output,
                                                           renderscale_vk_recorder* recorder,
                                                           const renderscale_vk_picture* picture, VkRect2D where,
                                                           const renderscale_vk_filter_options* options);

// The presenter, which paces a program that keeps its own swapchain.

/// The queue that gets the last of a frame's work, and presents it.
typedef struct renderscale_vk_queue {
  size_t structSize;
  VkQueue handle;
  bool presentWait;  ///< whether the device was created with the features presentId and presentWait
  /// If other threads use the queue, these guard each use of it.
  void (*lock)(void* user);
  void (*unlock)(void* user);
  void* user;
  /// Whether the device was created with the features presentId2 and presentWait2, and the instance with
  /// VK_KHR_get_surface_capabilities2. They are used only if the library was built with headers that have them.
  bool presentWait2;
  bool presentFences;  ///< whether the device was created with the feature swapchainMaintenance1
} renderscale_vk_queue;

/// Facts about a swapchain that the presenter can't tell from its handle and its mode.
typedef struct renderscale_vk_swapchain_traits {
  size_t structSize;
  bool presentWait2;  ///< it was created with the flags for presentId2 and presentWait2
  bool imitatesFifo;  ///< its mode is mailbox, and the presenter is to show one frame at each refresh as FIFO would
  bool keepsIds;      ///< don't add an id to a present that has none, because your own later ids might be lower
} renderscale_vk_swapchain_traits;

/// Use a presenter from one thread at a time. The pacer must outlive it.
typedef struct renderscale_vk_presenter renderscale_vk_presenter;

RENDERSCALE_C_API VkResult renderscale_vk_presenter_create(const renderscale_vk_device* device,
                                                           const renderscale_vk_queue* queue, renderscale_pacer* pacer,
                                                           renderscale_vk_presenter** presenter);
/// Waits for the queue to be idle.
RENDERSCALE_C_API void renderscale_vk_presenter_destroy(renderscale_vk_presenter* presenter);
/// Sets the swapchain to pace, and ends all waits on the previous one. Call it with VK_NULL_HANDLE before you retire or
/// destroy a swapchain.
RENDERSCALE_C_API VkResult renderscale_vk_presenter_set_swapchain(renderscale_vk_presenter* presenter,
                                                                  VkSwapchainKHR swapchain, VkPresentModeKHR mode);
RENDERSCALE_C_API VkResult renderscale_vk_presenter_set_swapchain_with(renderscale_vk_presenter* presenter,
                                                                       VkSwapchainKHR swapchain, VkPresentModeKHR mode,
                                                                       const renderscale_vk_swapchain_traits* traits);
/// Optional: call it straight after each of the frame's submissions but the last.
RENDERSCALE_C_API VkResult renderscale_vk_presenter_submitted_part(renderscale_vk_presenter* presenter,
                                                                   renderscale_frame frame);
/// Call it in place of vkQueuePresentKHR, whose code it returns. `acquired` is the fence that you gave to
/// vkAcquireNextImageKHR, if any.
RENDERSCALE_C_API VkResult renderscale_vk_presenter_present(renderscale_vk_presenter* presenter,
                                                            renderscale_frame frame, const VkPresentInfoKHR* info,
                                                            VkFence acquired);
/// Call it in place of presenting if the window is minimized or gave no image. Frames keep the display's rate.
RENDERSCALE_C_API VkResult renderscale_vk_presenter_end_hidden(renderscale_vk_presenter* presenter,
                                                               renderscale_frame frame);
/// Call it in place of presenting if there is no window.
RENDERSCALE_C_API VkResult renderscale_vk_presenter_end_offscreen(renderscale_vk_presenter* presenter,
                                                                  renderscale_frame frame);

// A paced swapchain that recreates itself, and never hangs on a hidden window.

/// What you ask for. renderscale_vk_swapchain_info says what the surface granted.
typedef struct renderscale_vk_swapchain_options {
  size_t structSize;
  VkExtent2D size;                      ///< the window's, in pixels
  const VkPresentModeKHR* presentMode;  ///< FIFO by default; a pointer, since Vulkan's 0 is a mode that tears
  VkSurfaceFormatKHR format;            ///< B8G8R8A8_UNORM by default
  VkImageUsageFlags usage;              ///< use as a colour attachment is always added
  uint32_t images;                      ///< 3 by default
} renderscale_vk_swapchain_options;

typedef struct renderscale_vk_swapchain_info {
  size_t structSize;
  VkExtent2D size;  ///< 0 by 0 while the window is minimized
  VkPresentModeKHR presentMode;
  VkSurfaceFormatKHR format;
  uint32_t images;
  uint64_t generation;  ///< changes whenever the images do
} renderscale_vk_swapchain_info;

/// An image to draw into. The display has already released it, so there is no semaphore to wait for. Its content is
/// undefined.
typedef struct renderscale_vk_swapchain_image {
  size_t structSize;
  VkImage image;  ///< leave it in the layout VK_IMAGE_LAYOUT_PRESENT_SRC_KHR
  VkImageView view;
  VkSemaphore rendered;  ///< your last submission must signal it
  VkExtent2D size;
  VkFormat format;
  uint32_t index;
} renderscale_vk_swapchain_image;

/// Use a swapchain from one thread at a time. The surface and the pacer must outlive it.
typedef struct renderscale_vk_swapchain renderscale_vk_swapchain;

/// Give the pacer only to the main window, and null to any other. A swapchain without a pacer never waits.
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_create(const renderscale_vk_device* device,
                                                           const renderscale_vk_queue* queue, VkSurfaceKHR surface,
                                                           renderscale_pacer* pacer,
                                                           const renderscale_vk_swapchain_options* options,
                                                           renderscale_vk_swapchain** swapchain);
/// Waits for the queue to be idle.
RENDERSCALE_C_API void renderscale_vk_swapchain_destroy(renderscale_vk_swapchain* swapchain);
/// Takes effect when an image is next acquired.
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_set_options(renderscale_vk_swapchain* swapchain,
                                                                const renderscale_vk_swapchain_options* options);
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_get_info(const renderscale_vk_swapchain* swapchain,
                                                             renderscale_vk_swapchain_info* info);
/// Optional: call it straight after each of the frame's submissions but the last.
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_submitted_part(renderscale_vk_swapchain* swapchain,
                                                                   renderscale_frame frame);
/// The image to draw into. Its handles are null if the window can't show one now, which is no error.
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_acquire(renderscale_vk_swapchain* swapchain,
                                                            renderscale_frame frame,
                                                            renderscale_vk_swapchain_image* image);
/// Call it straight after the frame's last submission, with or without an image.
RENDERSCALE_C_API VkResult renderscale_vk_swapchain_present(renderscale_vk_swapchain* swapchain,
                                                            renderscale_frame frame);
