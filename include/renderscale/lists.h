// The lists of rewrites, usages, reasons and phase rules that reports use. Each row is X(number, C++ name, C name, name
// in reports, description). The C++ enumerations, the C constants, the names and the masks are all generated from these
// rows. A row's number never changes, because programs may have stored it.
#pragma once

// clang-format off

/// The rewrites that the patcher knows.
#define RENDERSCALE_FEATURES(X) \
  X(0, FragCoord, FRAG_COORD, "frag_coord", "gl_FragCoord.xy is in native pixels") \
  X(1, TexelFetch, TEXEL_FETCH, "texel_fetch", "fetches and image loads address host texels") \
  X(2, SizeQuery, SIZE_QUERY, "size_query", "size queries return the native size") \
  X(3, SampleOffset, SAMPLE_OFFSET, "sample_offset", "sampling offsets keep their native distance") \
  X(4, PointSize, POINT_SIZE, "point_size", "gl_PointSize is in native pixels") \
  X(5, Unnormalized, UNNORMALIZED, "unnormalized", "sampling coordinates that count texels count native ones") \
  X(6, Gather, GATHER, "gather", "the four texels of a gather are a native texel apart") \
  X(7, ImageStore, IMAGE_STORE, "image_store", "a store writes every host texel of its native texel") \
  X(8, Dispatch, DISPATCH, "dispatch", "a kernel runs at host resolution and sees native ids") \
  X(9, HandFilter, HAND_FILTER, "hand_filter", "fetches that the shader weights or unpacks read the middle of their texels") \
  X(10, TexelCopy, TEXEL_COPY, "texel_copy", "a sample that maps one texel to one pixel keeps to the texel that it read") \
  X(11, PixelCentre, PIXEL_CENTRE, "pixel_centre", "patterns and numbers are computed at the native pixel's centre") \
  X(12, QuadParity, QUAD_PARITY, "quad_parity", "a pixel's parity beside a derivative is its place in the host's quad") \
  X(13, Derivative, DERIVATIVE, "derivative", "derivatives that find a texel or go into depth span a native pixel") \
  X(14, ScreenEdge, SCREEN_EDGE, "screen_edge", "flat geometry that is half a pixel off covers whole native pixels") \
  X(15, SamplePosition, SAMPLE_POSITION, "sample_position", "gl_SamplePosition is the place in the native pixel") \
  X(16, InterpolationOffset, INTERPOLATION_OFFSET, "interpolation_offset", "interpolateAtOffset counts native pixels")

/// What a shader does with a texture.
#define RENDERSCALE_USAGES(X) \
  X(0, Sample, SAMPLE, "sample", "samples it") \
  X(1, Fetch, FETCH, "fetch", "fetches texels") \
  X(2, SizeQuery, SIZE_QUERY, "size_query", "asks for its size") \
  X(3, Gather, GATHER, "gather", "gathers texels") \
  X(4, Offset, OFFSET, "offset", "adds an offset in texels") \
  X(5, Read, READ, "read", "loads from it as a storage image") \
  X(6, Write, WRITE, "write", "stores to it") \
  X(7, Atomic, ATOMIC, "atomic", "runs atomics on it") \
  X(8, Copy, COPY, "copy", "may map one of its texels to each pixel") \
  X(9, Blur, BLUR, "blur", "averages taps that would skip host texels") \
  X(10, OnlyBlur, ONLY_BLUR, "only_blur", "writes nothing but that average, so a native target would lose no detail") \
  X(11, NativeTexels, NATIVE_TEXELS, "native_texels", "weights or unpacks samples, which must then be of native texels") \
  X(12, Lookup, LOOKUP, "lookup", "fetches records from it, in a stage that has no pixels") \
  X(13, Unnormalized, UNNORMALIZED, "unnormalized", "was patched to sample it with coordinates that count texels")

/// Why a texture or a pass must stay native, or why a kernel got its dispatch.
#define RENDERSCALE_REASONS(X) \
  X(0, NotTwoDimensional, NOT_2D, "not_2d", "only 2D images are scaled") \
  X(1, UnknownInstruction, UNKNOWN_INSTRUCTION, "unknown_instruction", "an instruction that the patcher doesn't know takes an image or a buffer") \
  X(2, UnknownImage, UNKNOWN_IMAGE, "unknown_image", "an image can't be traced to its descriptor") \
  X(3, ImageAtomics, IMAGE_ATOMICS, "image_atomics", "image atomics count native texels") \
  X(4, MixedCoordinates, MIXED_COORDINATES, "mixed_coordinates", "one instruction samples with both normalized and unnormalized coordinates") \
  X(5, ScatteredStore, SCATTERED_STORE, "scattered_store", "a fragment stores away from its own position, so host texels could be missed") \
  X(6, StoreWithoutPixels, STORE_WITHOUT_PIXELS, "store_without_pixels", "written by a stage that has no pixels") \
  X(7, WholePixelCentres, WHOLE_PIXEL_CENTRES, "whole_pixel_centres", "pixel centres are whole numbers, as only OpenGL allows") \
  X(8, NativePass, NATIVE_PASS, "native_pass", "written by a pass that stays native") \
  X(9, NativeImage, NATIVE_IMAGE, "native_image", "writes an image that can't be scaled") \
  X(10, ImageUpdate, IMAGE_UPDATE, "image_update", "copies of a group would read texels that other copies write") \
  X(11, Atomics, ATOMICS, "atomics", "atomics could not happen exactly once") \
  X(12, BufferWrite, BUFFER_WRITE, "buffer_write", "writes a buffer, which must happen as often as in the original") \
  X(13, BufferUpdate, BUFFER_UPDATE, "buffer_update", "reads a buffer that it also writes") \
  X(14, NoImageStore, NO_IMAGE_STORE, "no_image_store", "writes no 2D image") \
  X(15, SwitchedOff, SWITCHED_OFF, "switched_off", "the options leave its dispatch or a store alone") \
  X(16, SeveralEntryPoints, SEVERAL_ENTRY_POINTS, "several_entry_points", "shares its module with other entry points") \
  X(17, Cooperation, COOPERATION, "cooperation", "invocations may work together, by shared memory, barriers or subgroups") \
  X(18, SeveralImages, SEVERAL_IMAGES, "several_images", "writes more than one image") \
  X(19, ComputedPosition, COMPUTED_POSITION, "computed_position", "stores away from the invocation's own position") \
  X(20, OwnPosition, OWN_POSITION, "own_position", "independent invocations store at their own position") \
  X(21, GroupDescriptor, GROUP_DESCRIPTOR, "group_descriptor", "each group picks its own descriptor, so groups must stay whole") \
  X(22, TilePosition, TILE_POSITION, "tile_position", "reads the place or size of the device's tiles, which are in host pixels") \
  X(23, CapturedPointSize, CAPTURED_POINT_SIZE, "captured_point_size", "transform feedback captures the point size, so points can't grow") \
  X(24, SteppedDerivative, STEPPED_DERIVATIVE, "stepped_derivative", "takes a derivative of its whole position, which is 0 inside a native pixel")

/// The rules by which a coordinate got its phase, which is its position inside the native texel.
#define RENDERSCALE_PHASE_STEPS(X) \
  X(0, Centre, CENTRE, "centre", "the same for all pixels, or there are no pixels: 0.5") \
  X(1, Position, POSITION, "position", "the pixel's position or a kernel's id, with its own phase") \
  X(2, Fraction, FRACTION, "fraction", "what a continuous value lost when it was made whole") \
  X(3, Flipped, FLIPPED, "flipped", "subtracted or negated") \
  X(4, Divided, DIVIDED, "divided", "divided or shifted right") \
  X(5, Untraced, UNTRACED, "untraced", "no rule fits, so the pixel's own phase stands in") \
  X(6, Swizzled, SWIZZLED, "swizzled", "put together from the bits of a kernel's ids, with the phase of its copy")

// clang-format on
