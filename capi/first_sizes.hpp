// The size that each sized struct had when it was first published, which is the least that a caller may pass.
//
// A new struct gets a row here, and a row never changes. New members go at the end and start at the old sizeof, since
// callers can't be trusted to zero the padding before it.
#pragma once

#include <concepts>
#include <cstddef>

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define FIRST_ENDED_WITH(Struct, member)            \
  struct Struct;                                    \
  template <std::same_as<Struct> T>                 \
  constexpr size_t firstSize(const T*) {            \
    return offsetof(T, member) + sizeof(T::member); \
  }
// NOLINTEND(bugprone-macro-parentheses)

FIRST_ENDED_WITH(renderscale_decision, revision)
FIRST_ENDED_WITH(renderscale_display_state, hidden)
FIRST_ENDED_WITH(renderscale_pacer_options, user)
FIRST_ENDED_WITH(renderscale_pacer_status, refreshPeriod)
FIRST_ENDED_WITH(renderscale_pass, groups)
FIRST_ENDED_WITH(renderscale_patch_options, unnormalizedBindingCount)
FIRST_ENDED_WITH(renderscale_patched, report)
FIRST_ENDED_WITH(renderscale_policy_options, maxGroups)
FIRST_ENDED_WITH(renderscale_report_access, phase)
FIRST_ENDED_WITH(renderscale_report_info, accessCount)
FIRST_ENDED_WITH(renderscale_report_texture, reason)
FIRST_ENDED_WITH(renderscale_statistics, loans)
FIRST_ENDED_WITH(renderscale_texture_info, tag)
FIRST_ENDED_WITH(renderscale_texture_state, bytes)
FIRST_ENDED_WITH(renderscale_view_info, texels)
FIRST_ENDED_WITH(renderscale_vk_context_options, user)
FIRST_ENDED_WITH(renderscale_vk_filter_options, linearLight)
FIRST_ENDED_WITH(renderscale_vk_image, depth)
FIRST_ENDED_WITH(renderscale_vk_output_target, format)
FIRST_ENDED_WITH(renderscale_vk_picture, flipY)
FIRST_ENDED_WITH(renderscale_vk_queue, user)
FIRST_ENDED_WITH(renderscale_vk_swapchain_image, index)
FIRST_ENDED_WITH(renderscale_vk_swapchain_info, generation)
FIRST_ENDED_WITH(renderscale_vk_swapchain_options, images)
FIRST_ENDED_WITH(renderscale_vk_swapchain_traits, keepsIds)
FIRST_ENDED_WITH(renderscale_vk_textures_options, user)
