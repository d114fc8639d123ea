// Learns whether anything sees a family's detail. If so it is a scene, which no blur, filter, lookup or occasional
// readback may cost its scale.
#pragma once

#include "runtime/policy/rules.hpp"

namespace renderscale::policy {

inline void noteDetailSeen(Rules& rules, Family& family) {
  if (!family.detailSeen.active(rules.now) && family.softBan.active(rules.now)) rules.hasSecondThoughts = true;
  family.detailSeen.renew(rules.now, rules.options.recoveryFrames);
}

/// By anything but a blur, a filter written by hand or a lookup.
inline void notePlainRead(Rules& rules, Family& family) {
  if (family.content == Content::Drawn) noteDetailSeen(rules, family);
  family.unread = false;
}

inline void notePresented(const Rules& rules, Family& family) {
  if (!family.presented.active(rules.now)) family.presentedSince = rules.now;
  family.presented.renew(rules.now, rules.options.recoveryFrames);
}

/// Whether earlier frames have shown it to be the screen.
inline bool isScreen(const Rules& rules, const Family& family) {
  return family.presented.active(rules.now) && family.presentedSince < rules.now;
}

/// A picture that goes to the screen as it is, such as the back buffer of a translation layer, is the screen too.
inline void noteCopyToScreen(Rules& rules, const Record& from, const Record& to) {
  if (from.resolution.native == to.resolution.native && rules.registry.family(to.family).presented.active(rules.now))
    notePresented(rules, rules.registry.family(from.family));
}

inline void noteContent(Rules& rules, FamilyIndex index, Content content) {
  Family& family = rules.registry.family(index);
  if (std::exchange(family.content, content) == content) return;
  rules.registry.unsettle(index);
  // A host that skips a read or a draw can hide nothing more of a scaled scene.
  if (family.scale.isNative() || !family.detailSeen.active(rules.now)) ++rules.revision;
}

/// A blur and an ordinary draw with no read between make one picture, such as a menu over a blurred backdrop.
inline void noteDraw(Rules& rules, FamilyIndex index, Content content) {
  Family& family = rules.registry.family(index);
  if (family.unread && family.content != content) noteDetailSeen(rules, family);
  if (!std::exchange(family.unread, true)) rules.registry.unsettle(index);
  noteContent(rules, index, content);
}

}  // namespace renderscale::policy
