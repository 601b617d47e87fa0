<?xml version="1.0" encoding="UTF-8"?>
<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <sitemap><loc>{site}/en/sitemap.xml</loc></sitemap>
  <sitemap><loc>{site}/zh/sitemap.xml</loc></sitemap>
</sitemapindex>
