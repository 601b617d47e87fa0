"""The words that stand around names in bylines, in many languages."""

import re

# A name follows these directly.
_BY = r"""by|von|par|por|di|door|av|af|przez|oleh|от|από|γράφει|του|της|írta|piše|โดย|מאת
    |بقلم|كتبت?|كتبه|بواسطة"""
# These labels count only if a colon or a tag follows them.
_AUTHOR = r"""authors?|aut[oe]u?r(?:in|en|a|e|es|ka|zy)?|words|te(?:x|ks)t[eio]?|автор[ыи]?|текст
    |yaza[rn]|penulis|pewarta|szerző|συντάκτης|ρεπορτάζ|tác\ giả
    |(?:bài|tin)(?:\ và|,)\ ảnh|लेखक|الكاتبة?|إعداد|تقرير|تحرير|متابعة|حوار|reportagem|نویسنده"""
_WRITTEN = r"""(?:story|text|words)\ and\ photos?|photos?\ and\ (?:story|text|words)
    |posted|published|submitted|written|story|words|reported|reporting|analysis
    |(?:a\ )?post|article|opinion|review|guide|text|kolumne|kommentar|geschrieben|verfasst
    |veröffentlicht|erstellt|écrit|publié|escrito|publicado|scritto|skrevet|geschreven"""
LABEL = rf"""(?:(?:(?:{_WRITTEN})\s)?(?:{_BY})(?:\s?(?:[:/–-]|ـ+)\s?|\s)|(?:{_AUTHOR})(?:\s?:\s?|\t)
    |(?:reporter|wartawan|jurnalis|journalist)\s?:\s?)"""
"""A verbose pattern for what introduces a name, such as "Written by" and "Autor:"."""

AND = r"(?:and|AND|und|et|og|och|и|і|ve|dan|και|és|و|[&+])"

_JOBS = r"""writers?|editors?|reporters?|correspondents?|contributors?|columnists?|journalist\w*
    |redakteur\w*|korrespondent\w*|corresponsal|корреспондент|producer|analyst|photographer|director
    |manager|founder|ceo|coo|cto|officer|expert|specialist|president|professor|consultant|fellow
    |dietitian|clinician|critic|intern|ph\.?d|m\.?d"""
JOB_TITLE = re.compile(
    rf"\b(?:{_JOBS})(?:\W?$|\ (?:of|at|for|and)\b)|^(?:head|chief)\ of\b",
    re.IGNORECASE | re.VERBOSE,
)
NAME_AND_TITLE = re.compile(
    rf"""^(\S+\ .+?)\ (?:the\ (?:associated|canadian)\ press
    |(?:(?:senior|staff|contributing|chief|special|guest)\ ){{1,2}}(?:\w+\ )?(?:{_JOBS}))$""",
    re.IGNORECASE | re.VERBOSE,
)
"""This matches a full name and a job title or an agency, with no comma between them."""

NOBODY = re.compile(
    rf"""admin\w*|unknown|anonymous|none|null|undefined|user(?:name)?|guest|staff|team|webmaster|name
    |about\ .+|log\ ?in|sign\ in|share|follow|updated|contributed|cortesía|courtesy
    |{_AUTHOR}|{_BY}|{_WRITTEN}
    |.*\b(?:import|importer|feeds?|rss|bot|cms|syndicat\w+|automat(?:ed|ic)|admin)
    |佚名|未知|不详|匿名|本站|管理员|[原转][创载]|整[合理]|[综綜]合|网络|互联网|小编|我已授权""",
    re.IGNORECASE | re.VERBOSE,
)
"""This matches placeholders, labels and the accounts of programs."""
NO_CREDIT = re.compile(r"(?:\w+ by|copyright|фото|foto|photo) ", re.IGNORECASE)
"""This matches the start of a credit for something other than the writing."""

INSTITUTION = re.compile(
    r"""\b(?:Cent(?:er|re)s?|Department|Ministry|Institutes?|Office|Agency|Administration|Universit\w+
    |Bureau|Commission|Committee|Council|Association|Society|Foundation|Organi[sz]ation|College
    |School|GmbH|\w*[Mm]inist[eèé]ri?\w+|Bundes\w+)\b""",
    re.VERBOSE,
)
OUTLET = re.compile(
    r"^The |\.(?:com|org|net)\b|\b(?:News|Times|Journal|Press|Media|Post|Daily|Herald|Tribune"
    r"|\w+Post|Magazine|Reuters|Bloomberg|Staff|Desk|Today|Zeitung|TV|Folha|Jornal|Estado)\b"
)
COLLECTIVE = re.compile(r"staff|team|desk|r[eé]da[ckz]|editor", re.IGNORECASE)
BRAZILIAN_DESK = re.compile(
    r"""(?:^|,?\s(?:[-–—]\s)?)(?:[Dd][ao]\ (?:[Gg]1|UOL|R7|Agência|BBC|CNN|Reuters|Redação)\b
    |Repórter\ d[ao]\ |ENVIAD[AO]\ ESPECIAL|(?i:colaboração\ para)
    |DA\ (?:REPORTAGEM|REDAÇÃO|SUCURSAL)|DE\ (?:SÃO\ PAULO|BRASÍLIA)|DO\ RIO$)
    |(?<=[A-ZÀ-Ú])\t(?:D[AEO]|EM)\ [A-ZÀ-Ú\ ]+$""",
    re.VERBOSE,
)
"""In Brazil the reporter's desk or city follows the name, as in "Do G1" and "DE SÃO PAULO"."""

_ARAB_CITIES = r"""القاهرة|الرياض|جدة|مكة\ المكرمة|الدمام|دبي|أبو\ ?ظبي|الشارقة|الدوحة|الكويت
    |المنامة|مسقط|عمّ?ان|بيروت|دمشق|بغداد|صنعاء|عدن|غزة|رام\ الله|القدس|الخرطوم|طرابلس|تونس|الجزائر
    |الرباط|لندن|باريس|واشنطن|نيويورك|موسكو|برلين|أنقرة|إسطنبول|طهران"""
ARABIC_DATELINE = re.compile(
    rf"(?:{_ARAB_CITIES})\s?[-–—:ـ]+\s?(?P<after>[ء-ي ،]{{7,50}}?)\s?:?$"
    rf"|(?P<before>[ء-ي ،]{{7,50}})\s\((?:{_ARAB_CITIES})\)$",
    re.VERBOSE,
)
"""This matches a byline that has a city in place of a label."""

_NAMES_WITH_WAW = "وليد|وائل|وحيد|وسام|وسيم|وفاء|وفيق|وجيه|وجدي|وداد|وديع|وهب[ةه]|وصفي|وردة?"
ARABIC_AND = re.compile(rf"\s(?!(?:{_NAMES_WITH_WAW})\b)و")
"""Arabic joins "and", the letter waw, to the next word. Some names start with that letter too."""

CITIES = (
    *("New Delhi", "San Francisco", "Tel Aviv", "Cape Town", "Rio de Janeiro", "Abu Dhabi"),
    *("Washington DC", "Washington D.C.", "Frankfurt a. M.", "São Paulo"),
)
"""Datelines of two words or more that no time zone is named for."""
