"""Everything about an article other than its body: its title, dates, authors, images and so on.

Each field has a reader, which yields candidates for its value with the most trusted first.
`fields.Metadata` lists the readers and chooses among their candidates. What several readers need,
such as the lines around the headline, is in `evidence.Evidence`.
"""
