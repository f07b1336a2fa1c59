"""Words that say nothing of what a post is about."""

_BY_LANGUAGE = {
    "en": """it i me my we us he she you about above after again against all almost already also
        always among and another any anyone anything are around away back because been before being
        below between both but can cannot could did does doing done down during each either else
        even ever every everyone everything few for from get gets getting goes going gonna got had
        has have having her here hers herself him himself his how into its itself just know let
        like made make makes many may might more most much must myself never nobody none nor not
        nothing now off once one only onto other our ours out over own per put quite rather really
        said same say says see shall should since some someone something still such take than that
        the their theirs them themselves then there these they thing things this those though
        through till too two under until upon very via want was way well were what when where
        whether which while who whole whom whose why will with within without would yet your yours
        yourself amp dont cant wont didnt doesnt isnt ive youre thats http https""",
    "es": """que los las del por con una para como pero más este esta todo muy porque cuando hay
        sus son está fue han ser también qué nos les eso""",
    "pt": "não uma com mais dos das muito isso meu minha você foi tem mas pra ele ela",
    "fr": "des une est pas pour qui dans sur avec mais vous nous tout plus cette suis mon ils",
    "de": """der das und ich ist nicht ein eine den mit auf für von sich dem auch aber wie wir
        mir mich noch nur sie dass""",
    "it": "che non sono della questo anche gli nel alla più",
    "hi": """है हैं का की के को में से और पर ने यह भी नहीं हो तो ही था थी कि एक मैं
        hai hain aur nahi bhi mein kya toh""",
    "mr": "आहे आणि या हे मी ते नाही",
    "ru": "не на что это как но по за то от из все так мне меня он она мы вы же бы",
    "ar": "في من على عن ما لا أن ان إلى الى هذا هذه مع كل التي الذي",
}
COMMON_WORDS = frozenset(word for words in _BY_LANGUAGE.values() for word in words.split())
