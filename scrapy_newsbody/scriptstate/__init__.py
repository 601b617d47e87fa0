"""Read a story that a page does not show, but holds for a script or a search engine.

`precheck` tells cheaply whether the scripts are worth reading. The `decoders` turn them into one
`tree` of records, in which `proof` tells this page's records from those of other stories.
`candidates` finds the bodies near those records, and `writer` writes them as HTML. `choice` then
picks one, from script state and JSON-LD alike.
"""
