// Learns whether a family's extra detail is ever seen. For example, a blur hides the detail of the texture that it
// reads, while an ordinary shader carries it on towards the screen. A family whose detail is seen is called a scene. A
// scene is never kept native for the sake of a blur, a filter written by hand, a lookup or an occasional readback.
#pragma once

#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

inline void noteDetailSeen(Rules& rules, Family& family) {
  if (!family.detailSeen.active(rules.now) && family.softBan.active(rules.now)) rules.hasSecondThoughts = true;
  family.detailSeen.renew(rules.now, rules.options.recoveryFrames);
}

/// A plain read is any read except by a blur, a filter written by hand or a lookup.
inline void notePlainRead(Rules& rules, Family& family) {
  if (family.content == Content::Drawn) noteDetailSeen(rules, family);
  family.unread = false;
}

inline void notePresented(const Rules& rules, Family& family) {
  if (!family.presented.active(rules.now)) family.presentedSince = rules.now;
  family.presented.renew(rules.now, rules.options.recoveryFrames);
}

/// Whether the family was presented in recent earlier frames.
inline bool isScreen(const Rules& rules, const Family& family) {
  return family.presented.active(rules.now) && family.presentedSince < rules.now;
}

/// A picture that is copied to the screen at the same size, such as a translation layer's back buffer, counts as the
/// screen too.
inline void noteCopyToScreen(Rules& rules, const Record& from, const Record& to) {
  if (from.resolution.native == to.resolution.native && rules.registry.family(to.family).presented.active(rules.now))
    notePresented(rules, rules.registry.family(from.family));
}

inline void noteContent(Rules& rules, FamilyIndex index, Content content) {
  Family& family = rules.registry.family(index);
  if (std::exchange(family.content, content) == content) return;
  rules.registry.unsettle(index);
  // A new revision ends all kept decisions, so that the caller reports its reads and draws again. A scaled scene
  // doesn't need that, since its detail is already known to be seen.
  if (family.scale.isNative() || !family.detailSeen.active(rules.now)) ++rules.revision;
}

/// If a blur and an ordinary draw write a family with no read between them, they make one picture whose detail matters,
/// such as a menu over a blurred backdrop.
inline void noteDraw(Rules& rules, FamilyIndex index, Content content) {
  Family& family = rules.registry.family(index);
  if (family.unread && family.content != content) noteDetailSeen(rules, family);
  if (!std::exchange(family.unread, true)) rules.registry.unsettle(index);
  noteContent(rules, index, content);
}

}  // namespace renderscale::policy
