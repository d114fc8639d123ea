"""ctypes_test.py LIBRARY: the C API from a language that sees no header."""

import ctypes
import sys
import threading
import unittest
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_float, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path

OK, ERROR_ARGUMENT, ERROR_MALFORMED, ERROR_ALREADY_PATCHED = 0, 1, 2, 4
PACING_CUSTOM = 6
CustomWait = ctypes.CFUNCTYPE(None, c_void_p, c_uint64)

library = ctypes.CDLL(sys.argv.pop(1))
library.renderscale_last_error.restype = c_char_p
library.renderscale_pacer_begin_frame.restype = c_uint64


class Sized(Structure):
    _fields_ = [("structSize", c_size_t)]

    def __init__(self, **members: object) -> None:
        super().__init__(structSize=ctypes.sizeof(self), **members)


class Patched(Sized):
    _fields_ = [("words", c_void_p), ("wordCount", c_size_t), ("report", c_void_p)]


class ReportTexture(Sized):
    _fields_ = [("name", c_char_p)] + [(n, c_uint32) for n in ("set", "binding", "count", "slot", "usage", "reason")]


class Scale(Structure):
    _fields_ = [("x", c_float), ("y", c_float)]


class TextureId(Structure):
    _fields_ = [("index", c_uint32), ("generation", c_uint32)]


class Attachment(Structure):
    _fields_ = [("texture", TextureId), ("readOnly", ctypes.c_bool)]


class TextureInfo(Sized):
    _fields_ = [
        *[(n, c_uint32) for n in ("width", "height", "levels", "layers", "samples", "bytesPerTexel", "shape", "texels")],
        ("tag", c_uint64),
    ]


class Pass(Sized):
    _fields_ = [
        ("attachments", POINTER(Attachment)), ("attachmentCount", c_size_t),
        ("shaders", c_void_p), ("shaderCount", c_size_t),
        ("textures", c_void_p), ("textureCount", c_size_t),
        ("viewport", c_uint32 * 2), ("groups", c_uint32 * 2),
    ]


class Decision(Sized):
    _fields_ = [
        ("conversions", c_void_p), ("conversionCount", c_size_t),
        ("native", c_uint32 * 2), ("host", c_uint32 * 2),
        ("textures", c_void_p), ("textureCount", c_size_t),
        ("revision", c_uint64),
    ]


class PacerOptions(Sized):
    _fields_ = [
        ("mode", c_uint32), ("framesInFlight", c_uint32),
        ("frameRate", c_double), ("refreshRate", c_double),
        ("customWait", CustomWait), ("user", c_void_p),
    ]


class FromPython(unittest.TestCase):
    def call(self, name: str, *arguments: object) -> None:
        result = getattr(library, f"renderscale_{name}")(*arguments)
        self.assertEqual(result, OK, library.renderscale_last_error())

    def create(self, kind: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(f"{kind}_create", *arguments, byref(handle))
        self.addCleanup(getattr(library, f"renderscale_{kind}_destroy"), handle)
        return handle

    def test_a_shader_is_patched_only_once(self) -> None:
        patcher, patched, texture = self.create("patcher"), Patched(), ReportTexture()

        def patch(module: bytes) -> int:
            return library.renderscale_patch(patcher, module, c_size_t(len(module) // 4), None, byref(patched))

        self.assertEqual(patch(bytes(40)), ERROR_MALFORMED)
        self.assertEqual(patch(Path("copy.frag.spv").read_bytes()), OK)
        self.call("report_get_texture", c_void_p(patched.report), c_size_t(0), byref(texture))
        self.assertEqual((texture.name, texture.slot), (b"source", 1))
        self.assertEqual(patch(ctypes.string_at(patched.words, 4 * patched.wordCount)), ERROR_ALREADY_PATCHED)

    def test_a_target_is_scaled(self) -> None:
        policy, target, decision = self.create("policy", None), Attachment(), Decision()
        self.call("policy_set_scale", policy, Scale(2, 3))
        self.call("policy_create_texture", policy, byref(TextureInfo(width=320, height=180)), byref(target.texture))
        draw = Pass(attachments=ctypes.pointer(target), attachmentCount=1)
        self.call("policy_prepare", policy, byref(draw), byref(decision))
        self.assertEqual((list(decision.host), decision.conversionCount), ([640, 540], 1))

    def test_the_pacer_calls_back(self) -> None:
        awaited: list[int] = []
        options = PacerOptions(mode=PACING_CUSTOM, customWait=CustomWait(lambda _, frame: awaited.append(frame)))
        pacer = self.create("pacer", byref(options), None)
        self.assertEqual([library.renderscale_pacer_begin_frame(pacer) for _ in range(2)], [1, 2])
        self.assertEqual(awaited, [1, 2])

    def test_each_thread_has_its_own_last_error(self) -> None:
        self.assertEqual(library.renderscale_policy_end_frame(None), ERROR_ARGUMENT)
        other = threading.Thread(target=library.renderscale_patcher_create, args=[None])
        other.start()
        other.join()
        self.assertEqual(library.renderscale_last_error(), b"renderscale_policy_end_frame: policy is null")


unittest.main()
