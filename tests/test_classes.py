"""Class loading, vtables and identity hashes, as `trace` and `state` tell them."""
from harness import TestCase, demo


class Classes(TestCase):
    def stages(self, name):
        return [event for event in self.trace(*demo(name)) if event["event"] == "class_stage"]

    def test_a_request_visits_each_loader_once_on_its_way_up_and_once_on_its_way_down(self):
        steps = [event for event in self.stages("Delegation") if event["class"] == "Plugin"]
        loading, using = ["ask"] * 3 + ["miss"] * 2 + ["load"], ["verify", "prepare", "initialize"]
        self.assertEqual([step["stage"] for step in steps], loading + ["resolve"] + using + loading + using)
        self.assertEqual(
            [step["explanation"].split()[1] for step in steps[:6]],
            ["application", "platform", "bootstrap", "bootstrap", "platform", "application"],
        )
        self.assertRegex(steps[-4]["explanation"], r"^The loader Sandbox #\d+ defines Plugin")

    def test_a_superclass_is_loaded_and_initialized_first(self):
        steps = self.stages("InitOrder")
        self.assertEqual(
            [(step["stage"], step["class"]) for step in steps if step["stage"] in ("load", "initialize")],
            [("load", "Parent"), ("load", "Child"), ("initialize", "Parent"), ("initialize", "Child")],
        )
        asked = next(step for step in steps if step["class"] == "Parent")
        self.assertIn("Child cannot be loaded before its supertype Parent.", asked["explanation"])

    def test_vtables_and_offsets(self):
        state = self.state("--at", "Dog.play", *demo("Dispatch"))
        app = next(loader for loader in state["metaspace"]["loaders"] if loader["name"] == "app")
        classes = {each["name"]: each for each in app["classes"]}
        self.assertEqual(
            [(entry["class"], entry["method"]) for entry in classes["Dog"]["vtable"][5:]],
            [("Dog", "speak"), ("Animal", "sleep"), ("Dog", "play")],
        )
        self.assertEqual(classes["Animal"]["statics"][0]["offset"], 112)
        dogs = [each for each in state["heap"]["eden"]["objects"] if each["class"] == "Dog"]
        self.assertEqual(["hash" in dog for dog in dogs], [False, True])
        offsets = {field["name"]: field["offset"] for field in dogs[0]["fields"]}
        self.assertEqual(offsets, {"happy": 12, "slept": 16, "name": 24})
