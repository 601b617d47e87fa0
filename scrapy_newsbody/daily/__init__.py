"""The daily crawl: a spider, a store and a report, which together account for every story.

One story takes this path:

1. `spider.dispatcher` claims its site, if `schedule` says that it is due, and opens a `visit`.
2. `spider.discovery` reads the site's start page, feeds and sitemaps, and `spider.sections` its
   other pages.
3. `spider.intake` applies the user's filters, and saves the story as pending in the `store`.
   From here on no kill can lose it.
4. The page is requested. The `middlewares` keep the request on the site and polite.
5. The pipeline extracts the page and hands it to its listener, the `tracker`. There `review`
   decides whether the page is the story and is wanted, and `versions` whether it is new.
6. Once the `outputs` are safely closed, the `run` saves the story as delivered, and the `report`
   is written. A story that is still pending starts at step 4 on the next visit.

Each step reports one of the `events`, and only `events.advance` changes a story. Any other spider
that has a store takes steps 5 and 6, and `skipping` keeps it from known stories.
"""
