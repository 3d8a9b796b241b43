"""Each op alone, over seeded shapes and attribute values. These modules run inside a judge."""
