<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0">
  <channel>
    <title>The Harbour Post</title>
    <link>{site}/</link>
    <description>The latest stories</description>
    <item><title>Night ferry returns after eleven years</title><link>{site}/en/night-ferry.html?utm_source=rss&amp;utm_medium=feed</link></item>
    <item><title>临港市首座24小时图书馆开放</title><link><![CDATA[{site}/zh/library.html]]></link></item>
    <item><title>Spring regatta: the full results</title><guid>{site}/en/regatta.html</guid></item>
  </channel>
</rss>
