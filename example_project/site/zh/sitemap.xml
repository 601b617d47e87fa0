<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>{site}/zh/</loc></url>
  <url><loc>{site}/zh/library.html</loc></url>
  <url><loc>{site}/zh/fog.html</loc></url>
  <url><loc>{site}/zh/night-market.html</loc></url>
  <url><loc>{site}/zh/old-port.html</loc></url>
</urlset>
