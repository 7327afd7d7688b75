"""The model-written headings and cue words used where a lexicon has none of a kind."""

import re


def _list(text: str) -> list[str]:
    """Split at each bar that is not inside a choice such as "{his|her}"."""
    return [" ".join(phrase.split()) for phrase in re.split(r"\|(?![^{]*\})", text)]


_KIN = (
    "{mother|father|mum|dad|parent|parents|sister*|brother*|sibling*|son|daughter*|aunt|uncle|"
    "cousin|grandmother|grandfather|wife|husband|partner|friend|neighbour|colleague|child*}"
)
_SUBJECTS = _list("she|he|they|the|there|now")
_VERBS = _list("has|had|is|reports|describes|complains|does have|would like|wants|hopes|takes")
_DEGREES = _list(
    """severe|worse|worsening|constant|ongoing|persistent|marked|troublesome|increasing|getting|
    still|the main|not improv*|not settl*"""
)
_CHANGES = _list("worsened|increased|persisted|continued|returned")
_URGENT = "{ED|A&E|emergency|hospital|999|111|000|911|urgent*|immediate*}"

CUES = {
    "negation before": _list(
        """no|not|never|without|nil|neither|nor|denies|denied|deny|denying|negative for|free of|
        absence of|none of|doesn't|didn't|don't|hasn't|hadn't|haven't|isn't|wasn't|ruled out|
        denies ... following|none of the following|denies any|no red flags|no other symptoms|
        no history of|nothing {to suggest|suggests|suggestive of}|-ve|negative|negatives|absent|
        no {change|changes} in {appetite|weight|bowel habit|bowel habits}"""
    ),
    "negation after": _list(
        """no|none|nil|never|absent|denied|denies|negative|-ve|n|excluded|ruled out|
        not {present|reported|found|seen|noted|elicited|needed|indicated|wanted|significant}|
        not {a|an} {option|problem|issue|feature|concern}|all {absent|denied|negative}|
        {none|nil} {reported|noted|known}|isn't {a|an} {problem|issue|feature}"""
    ),
    "verb negation": _list(
        "not|never|without|doesn't|didn't|don't|hasn't|hadn't|haven't|isn't|wasn't"
    ),
    "sign": _list("-ve|negative|absent"),
    "answer": _list("yes|y|present|unknown|unsure"),
    "not a negation": _list(
        f"""not only|no doubt|n {{v|and v|a}}|
        no {{better|worse|change|improvement|relief|response|benefit}}|
        not {{improv*|help*|settl*|reliev*|respond*|resolv*|able|sleep*|been able|eased}}|
        without {{relief|improvement|contrast|trying|dieting}}|no longer able|
        if you {{could|would}}|wonder* if ... {{need*|benefit}}|{{worse|better|increased}} if|
        {{tick|mark}} if|{{tick|mark}} ... if|{{with|per|by|to}} {_KIN}|{{with|by|to}} their {_KIN}|
        {{with|by}} {{his|her}} {_KIN}|{{to|cares for}} {{his|her}} {_KIN}|
        {{since|from|over|during|in|for|began|started|onset}} {{the|}} last year|
        {{since|from|began|started|onset}} ... years ago|not resolved|
        as {{possible|soon as possible}}"""
    ),
    "filler": _list(
        """any|a|an|of|had|have|been|got|get|gets|having|report*|notic*|noted|experienc*|describe*|
        elicit*|find|detect*|
        develop*|complain*|suffer*|take|takes|taking|taken|use|used|she|he|they|you|patient|there|
        new|recent*|known|current*|significant|obvious|other|associated|history|symptom*|sign*|
        evidence|feature*|red flag*|such as|including|like|eg|e g|today|all|both|also|these|
        following|personal|unexplained|unintentional|ever|so far|issues|problems|change*|previous|
        prior"""
    ),
    "linking words": _list(
        """{problem*|issue*|trouble|difficult*|concern*} with|{change|changes} {in|to}|
        {on|at} {examination|present|all|questioning}|the following|to suggest|suffer* from|
        not on|{was|were} {reported|noticed}|
        {with|in|to} {her|his|their|the} {bladder|bowel|bowels}|
        {on|at} {this|the} {time|moment|stage}"""
    ),
    "unlinking word": _list(
        """to|for|on|with|from|by|at|in|about|after|until|before|her|his|their|the|this|my|show*|
        reveal*|cause*|explain*|explanation|know|sure|whether|why|worse*|progress*|severe|further|
        more|increase*|longer|deteriorat*|rapid*|help*|stop*|reliev*|eas*|touch*|improv*|
        difference|recur*|relapse*"""
    ),
    "fresh word": _list(
        """new|now|still|ongoing|known|previous*|past|prior|history|recent*|some|mild*|slight*|
        occasional*|intermittent*|chronic|longstanding|persist*|constant|severe|marked|wors*|
        progress*|increas*|positive|+ve|++|yes|present|report*|complain*|develop*|notic*|since|
        for|lost|taking|takes|{0-}"""
    ),
    "doubt": _list(
        """possible|possibly|suspect*|suspicion of|query|queries|presumed|
        {may|might|could} {have|be}|
        {unsure|uncertain|unclear|not sure|not certain|not clear} {if|}|
        {concern*|worried|worry} {for|that}|
        suspicious {for|of}|{denies|no} ... until"""
    ),
    "topic": _list(
        """{asked|asking|enquired|questioned|talked|spoke} {her|him|} {about|re|regarding}|
        {handout|leaflet|information|info} {given|provided|} {about|re|regarding|on}|
        {worried|worries|fears|afraid|thinks|wonders} {it|this} {is|was|may|might|could}"""
    ),
    "doubt after": _list(
        f"""suspected|{{is|was|:}} {{possible|unclear|uncertain|unsure|maybe|not sure}}|unlikely|
        {{was|were|all|}} {{discussed|explained}}|
        {{need*|requir*|warrant*}} {{same day|urgent*|immediate*|emergency}}|
        like this|{{this|as|so}} bad|
        , {{none|nil}} since|less likely|→ {{go to|attend|}} {_URGENT}|
        until {{today|yesterday|now|this|last|recently}}"""
    ),
    "past": _list(
        """last year|{1-} years ago|{some|many|several|two|three|a few} years ago|as a child|
        in childhood|in the past|
        {has|have|now|since|which|} resolved"""
    ),
    "past before": _list("resolved|childhood|previous episode of"),
    "list word": ["or", "nor"],
    "scope end": [
        *_list(
            """but|however|although|though|except|apart from|other than|whereas|because|due to|
            despite|, with|, only|, just|, yet|yet {has|had|is}|, so|says she|says he|reports she|
            reports he|
            says that|reports that|please|: yes"""
        ),
        *(f"{joint} {word}" for joint in (",", "and") for word in _SUBJECTS),
    ],
    "negation end": [
        *_list(
            """admits|and developed|since|who has|positive for|+ve for|endorses|complains of|
            presents with"""
        ),
        *(f"{joint} {verb}" for joint in (",", "and") for verb in _VERBS),
    ],
    "joining word": ["and"],
    "verb": _list("is|are|was|were|has|have|had|describes|complains"),
    "affirmation": [
        *_list("is present|persists|continues|wakes|keeps"),
        *(f"{verb} {word}" for verb in ("is", "are", "was", "remains") for word in _DEGREES),
        *(f"{verb} {word}" for verb in ("has", "have") for word in _CHANGES),
    ],
    "relative": [_KIN, f"{_KIN} {{,|}} who", "family history"],
    "reporting word": _list(
        """reports|reported|report|says|said|tells|told|states|describes|described|mentions|
        confirms|denies|notic*|has noticed|have noticed|thinks|also reports|feels|found|
        {is|was|are|} {worried|concerned}|brought|called|rang|phoned|present"""
    ),
    "self": _list("she herself|he himself|they themselves|her own history|his own history"),
    "self after": _list("herself|himself|themselves"),
    "relative after": ["in the family", f"in {{his|her|their|}} {_KIN}"],
    "warning": _list(
        f"""if|unless|in case of|in the event of|{{look* for|alert to}} any|
        {{watch*|monitor*|observe|look out|watch out|screen*|check|test|assess}} for|warned|
        warning {{sign*|symptom*}}|safety net*|safetynet*|sn {{re|for|given}}|counselled|risk of|
        rule out|r/o|exclude|
        {{advised|advice|educated|education|told|informed|leaflet}} {{about|re|regarding|on}}|
        should {{she|he|they|you|there|any}}|seek|come back|you {{have|develop|notice|get}}|
        {{advised|told|asked|knows|instructed}} {{her|him|patient|}} to
        {{attend|return|report|call|go|present}}|
        {{advised|return|attend|go to|call|present to}} {_URGENT}|{{ED|A&E}} {{for|with}}|
        return {{precautions|advice|with|for|sooner|earlier}}|aware of ... red flag*|
        {{red flag*|cauda equina|cauda equina syndrome}} {{symptoms|signs|}}
        {{advice|explained|discussed|warning*|education|precautions|to watch}}|
        {{explained|discussed|reviewed|covered}} {{the|}}
        {{red flag*|symptoms of|signs of|cauda equina}}|
        advice given {{re|about|on|regarding|for}}|worsening advice|look* for|
        red flag* →|differential*|to prevent|prevention of|side effects"""
    ),
    "warning after": _list(
        """{should|would|will} {prompt|need|warrant|require}|warning* given|advice given|
        {were|was|all|} {discussed|explained} {as red flags|as warning signs|with patient}|
        not {ruled out|excluded|been ruled out|assessed|tested|asked|checked|examined|done}|
        cannot be {excluded|ruled out}|: {unknown|not known|n/a}|y/n|yes/no|
        screening|prophylaxis|prevention|risk"""
    ),
}

SHORT_FORMS = {
    "and": "&",
    "history": "{hx|h/o}",
    "past medical history": "{pmh|pmhx}",
    "family history": "{fh|fhx}",
    "symptoms": "{sx|sxs}",
    "patient": "pt",
    "weight": "wt",
    "negative": "neg",
    "positive": "pos",
    "previous": "prev",
    "progressive": "prog",
    "significant": "{sig|signif}",
    "bilateral": "{bilat|b/l}",
    "leg": "{ll|lle|rle}",
    "differential": "ddx",
    "advised": "adv",
    "examination": "exam",
    "temperature": "temp",
    "afebrile": "afeb",
    "incontinence": "incont",
    "tenderness": "ttp",
    "with": "w",
    "without": "w/o",
    "complains of": "c/o",
    "return": "rtc",
    "increased": "↑",
    "reduced": "↓",
    "cauda equina syndrome": "ces",
}

HEADINGS = {
    "reason": _list("reason|reason for referral|referral reason|request|question"),
    "goal": _list("goal*|patient goal*|patient's goal*|expectation*"),
    "history": _list("history|hpc|hpi|presenting complaint|past medical history|background"),
    "family": _list("family history"),
    "examination": _list("examination|on examination|o/e|findings"),
    "medication": _list("medication*|meds"),
    "plan": _list("plan|p|action*|mx|management|management plan|advice given"),
    "advice": _list("safety net*|safety net* ... advice|red flag* advice|return precautions"),
    "assessment": _list("assessment|impression|differential*|differential diagnos*"),
    "social": _list("social|social history|shx"),
}
