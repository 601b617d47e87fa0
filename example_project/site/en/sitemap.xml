<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>{site}/en/</loc></url>
  <url><loc>{site}/en/night-ferry.html</loc></url>
  <url><loc>{site}/en/bridge-closed.html</loc></url>
  <url><loc>{site}/en/regatta.html</loc></url>
</urlset>
