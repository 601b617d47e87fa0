"""Find the next page of a story that is split over several.

`search` picks the few links that are worth reading, `links` reads their labels, and `numbering`
reads their URLs. From these `pager` chooses the next page. Once that page has been fetched,
`continuation` checks that it belongs to the story.
"""
