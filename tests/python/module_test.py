"""Uses the installed wheel, in a folder with the example files. The argument is the module's page of the manual."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import opscope

PAGE = Path(sys.argv.pop())
SHAPE = {"image": (1, 3, 64, 64)}


class ModuleTest(unittest.TestCase):
    def test_the_example_of_the_manual_runs(self) -> None:
        names: dict[str, Any] = {}
        exec(PAGE.read_text().split("```python")[1].split("```")[0], names)
        self.assertEqual(names["refused"], ["peaks"])
        self.assertEqual(Path("model.tflite").read_bytes()[4:8], b"TFL3")
        self.assertIn(names["loses_most"]["a"]["name"], ("conv", "relu", "pool", "dense"))

    def test_a_result_is_true_only_if_all_is_well(self) -> None:
        self.assertTrue(opscope.check(Path("model.onnx")))
        self.assertTrue(opscope.compare("model.onnx", "model.onnx"))
        failed = opscope.check("detector.onnx", input_shape=SHAPE)
        self.assertEqual((bool(failed), failed.status, failed["passes"]), (False, 1, False))

    def test_keywords_are_options(self) -> None:
        result = opscope.info("detector.onnx", size={"N": 2, "H": 5, "W": 7}, output=["marked", "features"])
        self.assertEqual({port["name"] for port in result["outputs"]}, {"marked", "features"})
        self.assertEqual(result["outputs"][0]["shape"], [2, 2, 5, 7])
        self.assertTrue(opscope.compare("model.onnx", "model.onnx", "photos", mean=(0.5, 0.5, 0.5)))

    def test_bad_input_raises_with_its_cause(self) -> None:
        self.assertRaisesRegex(opscope.Error, "absent.onnx", opscope.check, "absent.onnx")
        self.assertRaisesRegex(opscope.Error, "--colour", opscope.check, "model.onnx", colour="red")
        self.assertRaisesRegex(opscope.Error, "one target", opscope.check, "model.onnx", "all")

    def test_a_refused_conversion_raises(self) -> None:
        with self.assertRaisesRegex(opscope.Refused, "Hardmax") as caught:
            opscope.convert("detector.onnx", "refused.daq", input_shape=SHAPE)
        self.assertFalse(caught.exception.result["written"])
        self.assertFalse(Path("refused.daq").exists())

    def test_names_may_look_like_options(self) -> None:
        shutil.copy("model.onnx", "-a 模型.onnx")
        self.assertTrue(opscope.fix("-a 模型.onnx", "-b.onnx"))
        self.assertTrue(opscope.compare("-a 模型.onnx", "-b.onnx"))

    def test_a_notebook_gets_the_report_in_a_frame(self) -> None:
        for result in (opscope.check("detector.onnx", input_shape=SHAPE), opscope.convert("model.onnx", "shown.daq")):
            frame = re.fullmatch(r'<iframe [^<>]* srcdoc="([^"<]*)"></iframe>', result._repr_html_() or "")
            self.assertIn("</html>", html.unescape(frame[1] if frame else ""))

    def test_no_report_is_made_of_a_model_that_has_changed(self) -> None:
        shutil.copy("model.onnx", "changing.onnx")
        result = opscope.check("changing.onnx")
        shutil.copy2("detector.onnx", "changing.onnx")
        os.utime("changing.onnx", (0, 0))
        self.assertIsNone(result.html())

    def test_a_runtime_in_the_same_environment_is_found(self) -> None:
        package = Path(opscope.__file__).parent
        with tempfile.TemporaryDirectory() as home:
            library = package.parent / "openvino/libs/libopenvino_c.so"
            library.parent.mkdir(parents=True)
            self.addCleanup(shutil.rmtree, package.parent / "openvino")
            library.touch()
            command = [str(Path(sys.prefix, "bin/opscope-cli")), "runtimes", "--format", "json"]
            found = json.loads(subprocess.check_output(command, env={"HOME": home}))
        self.assertIn(("openvino", sys.prefix), [(each["target"], each["folder"]) for each in found])


if __name__ == "__main__":
    unittest.main()
