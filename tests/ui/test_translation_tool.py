import unittest

from scripts.tools.translations import Message, core_literals, fault_of, rule_literals


class TestTranslationTool(unittest.TestCase):
    def test_finds_what_the_core_says(self):
        header = "void say(fmt::format_string<A...> f, A&&... a); void need(bool is, fmt::format_string<A...> f);"
        code = r"""
            say("Two " /* say("no") */ "parts {}", f("not this", ','), 1'000); // say("nor this")
            need(g(a, "b") && c[{1, 2}], "A \"quote\""); fmt::format("for programs");
            phrase("marked"); counted(size(a, b), isOp ? "op" : "block"); R"(say("raw"))";
        """
        self.assertEqual(core_literals([header, code]), [r"A \"quote\"", "Two parts {}", "marked", "{} block", "{} op"])

    def test_finds_what_rules_say(self):
        rule = '- ops: relu\n  when: fails\n  wrong: It gives "0".\n  remedy: Cut it.\n'
        self.assertEqual(rule_literals(rule), [r"It gives \"0\".", "Cut it."])

    def test_accepts_other_orders(self):
        self.assertIsNone(fault_of(Message("core", "{} of {:g}", "{1:g} 的 {0}", True)))
        self.assertIsNone(fault_of(Message("core", "{} {} lost", "{0}{1:.0} 已丢失", True)))
        self.assertIsNone(fault_of(Message("Panel", "&Keep %1 of %2", "保留 %2 中的 %1(&K)", True)))

    def test_finds_faults(self):
        for context, source, translation, is_finished in [
            ("core", "cut", "", True),
            ("core", "cut", "截取", False),
            ("core", "cut", "剪枝", True),
            ("core", "{} of {}", "{}", True),
            ("core", "{} of {}", "{1} {}", True),
            ("core", "{} of {}", "{0} {2}", True),
            ("core", "{}", "{", True),
            ("core", "{}", "{:g}", True),
            ("Panel", "%1 of %2", "%1 %1", True),
            ("Panel", "&File", "文件", True),
            ("Panel", "Arrays (*.npy)", "数组", True),
        ]:
            with self.subTest(translation):
                self.assertIsNotNone(fault_of(Message(context, source, translation, is_finished)))
