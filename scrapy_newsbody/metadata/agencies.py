"""The names of news agencies as stories write them. Any other source needs a label to be found."""

import re

_NAMES = """
    AAP, Adnkronos, AFP, afp, Agence France-Presse, Agência Brasil, Agência Lusa, Agerpres, AGI,
    Anadolu Agency, ANI, ANP, ANSA, Ansa, ANTARA, Antara, AP, APA, Associated Press,
    The Associated Press, Belga, Bernama, Bloomberg, BNS, BSS, BUSINESS WIRE, Business Wire,
    Canadian Press, The Canadian Press, CNA, CNN, ČTK, dapd, DHA, dpa, DPA, dpa-AFX, dts, EFE, Efe,
    epd, Europa Press, EUROPA PRESS, GLOBE NEWSWIRE, Hina, IANS, İHA, Interfax, IPS, IRNA, JTA,
    Jiji Press, Keystone-SDA, KNA, Kyodo, Kyodo News, Lusa, MTI, NAN, Notimex, NTB, PA Media, PAP,
    PRNewswire, Press Association, Press Trust of India, PTI, Reuters, REUTERS, Ritzau, ritzau, rtr,
    SDA, sda, SID, sid, Sputnik, STT, Tanjug, TASR, TASS, Télam, Thomson Reuters, TT, TTXVN, UNB,
    UPI, VNA, WAM, Xinhua, Yonhap, ΑΠΕ-ΜΠΕ, БТА, Интерфакс, ИТАР-ТАСС, РИА Новости, ТАСС, УНИАН,
    Укрінформ, رويترز, أ ف ب, د ب أ, واس, وام, الأناضول, ایرنا, ایسنا, भाषा,
    新华社, 新華社, 中新社, 中央社, 法新社, 美联社, 美聯社, 路透, 路透社, 共同,
    共同通信, 時事, 時事通信, ロイター, 연합뉴스, 뉴시스, 뉴스1
"""

AGENCY = "|".join(re.escape(name.strip()) for name in _NAMES.split(","))
"""A pattern that matches the name of any agency."""
