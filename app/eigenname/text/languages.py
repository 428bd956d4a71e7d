"""What the tokeniser and the context rules know about each language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    abbreviations: frozenset[str]  # keep their full stop, in any letter case
    # After an abbreviation or an ordinal, only one of these words begins a new sentence.
    starters: frozenset[str]
    dotted: str = "(?!)"  # a pattern for further words that keep their full stop
    clitics: str = "(?!)"  # a pattern for endings that are tokens of their own
    # A word after one of these is a noun or a place, even if someone in the text has that name.
    not_before_persons: frozenset[str] = frozenset()
    addresses: frozenset[str] = frozenset()  # greetings and titles, which begin no person's name


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


GERMAN = Language(
    abbreviations=_words("""
        abb abl abs abt allg anl anm apr aufl aug az bd bes beschl betr bez bgbl bhf bl bros bsp
        bspw buchst bzgl bzw ca chr co corp dez dgl dipl dr dt ebd ehem eigtl einschl engl etc ev
        evtl exkl fa feb febr ff fr frl frz gbl geb gebr gegr gem gest ggf ggü griech hausnr hbf hl
        hr hrn hrsg inc incl ing inh inkl insb insg ital jh jhd jr jun kath kfm kl lat lfd lt ltd
        med mill min mind mio mr mrd mrs ms mwst nat nov nr nrn okt pkt prof rd rdn rdnr rer rn russ
        röm sen sep sept sog st std str stv tel theol tsd tz urt usf usw verf vergl vgl vs wg zb
        ziff zit zt zw zzgl
    """),
    starters=_words("""
        Aber Allerdings Als Am An Auch Auf Aus Außerdem Bei Beim Bereits Bis Da Dabei Daher Damit
        Danach Dann Darauf Das Dazu Dem Den Denn Der Die Dies Diese Dieser Dieses Doch Dort Du Durch
        Ein Eine Er Es Für Heute Hier Ich Ihr Ihre Im In Jetzt Man Mit Nach Nun Schon Sein Seine
        Seit Sie So Später Um Und Unter Vom Von Vor Was Wenn Wer Wie Wir Während Zu Zudem Zum Zur
    """),
    # Ordinals, days with their month, rulers' numbers, streets, and two that are also words.
    dotted=r"[1-9]\d{0,2}|\d\d?\.\d\d?|[IVX]{2,5}|[\w-]{1,40}[Ss]tr|max|Art(?=\.\s\d)",
    not_before_persons=_words("""
        am aus beim das dem den der des die diese diesem diesen dieser ein eine einem einen einer
        eines im in ins kein keine mein meine sein seine unser unsere vom zum zur
    """),
    addresses=_words("""
        danke dr fr frau frl gruß gruss grüße hallo herr herrn hey hi hr hrn liebe lieber mfg moin
        prof servus
    """),
)

ENGLISH = Language(
    abbreviations=_words("""
        adm approx apr assn aug ave blvd brig bros calif capt cf cmdr co col corp dec dept dr esq
        etc feb fla ft gen gov hon inc jr lt ltd maj messrs mr mrs ms mt nov oct ph.d pp pres prof
        rd rep rev sen sep sept sgt sr st univ vol vs
    """),
    starters=_words("""
        A After Also Although An And As At But By For From He Her His However I If In It Its Many
        Meanwhile Most On Our She Since So Some That The Their Then There These They This Those We
        What When While With You
    """),
    clitics=r"(?i:n['’]t|['’](?:s|m|d|re|ve|ll))\b",
    not_before_persons=_words("a an in the this"),
    addresses=_words("""
        cheers dear dr hello hey hi miss mr mrs ms mx prof regards rev thanks
    """),
)

_LANGUAGES = {"de": GERMAN, "en": ENGLISH}


def language(code: str) -> Language:
    """Takes "de", "DE" or "de-AT". Other languages get only the rules that all share."""
    return _LANGUAGES.get(
        code.lower().replace("_", "-").partition("-")[0], Language(frozenset(), frozenset())
    )
