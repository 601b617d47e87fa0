from scrapy_newsbody.page.declarations import Declarations

Declared = Declarations
