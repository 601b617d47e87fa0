"""The daily crawl: a spider, a store and a report, which together account for every story.

One story takes this path:

1. `spider.discovery` reads its site's start page and then the site's lists, one by one.
   `spider.following` reads the sections too if the lists have nothing new.
2. `spider.intake` applies the user's filters, and makes the story pending in the `frontier`.
   Within a second that is in the `store`, so from here on no kill can lose it.
3. `spider.news` asks for the page. The `middlewares` keep the request on the site and polite.
4. The pipeline extracts the page and hands it to its listener, the `ledger`. There `review`
   decides whether the page is the story, is wanted, has changed and is a copy.
5. `filing` writes the decision, or any failure on the way, into this run's rows.
6. Once the `outputs` are safely closed, the ledger saves those rows and writes the `report`.
   A story that is still pending starts at step 3 on the next run.

Any other spider that has a store takes steps 4 to 6, and `skipping` keeps it from known stories.
"""
