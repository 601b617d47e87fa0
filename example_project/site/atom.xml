<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <title>The Harbour Post: other editions</title>
  <id>{site}/atom.xml</id>
  <link href="{site}/"/>
  <updated>2025-03-09T02:00:00Z</updated>
  <author><name>The Harbour Post</name></author>
  <entry>
    <title>無人駅の待合室がパン店に</title>
    <id>{site}/ja/station.html</id>
    <link href="{site}/ja/station.html"/>
    <link rel="related" href="{site}/zh/library.html"/>
    <updated>2025-03-09T02:00:00Z</updated>
  </entry>
  <entry>
    <title>Alter Leuchtturm wird zur Wetterstation</title>
    <id>{site}/de/leuchtturm.html</id>
    <link rel="alternate" href="/de/leuchtturm.html"/>
    <updated>2025-03-07T13:15:00Z</updated>
  </entry>
</feed>
