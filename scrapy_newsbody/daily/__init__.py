"""The daily crawl: a spider for many sites, a store of their stories, and a report."""
