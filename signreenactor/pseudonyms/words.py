"""Word lists, in lower-case ASCII: mostly English, German, Dutch, French, Spanish and Italian."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# What a listing that names a body, not a person, holds.
ORGANISATIONS = _words("""
academy archive association center centre centro college consortium corpora corpus department dept
foundation gmbh group inc institut institute instituto istituto lab laboratoire laboratory ltd
project projekt projet school schule signbank society team universidad universita universitat
universite universiteit university zentrum
""")
TITLES = _words("dame dr frau herr madame miss mme monsieur mr mrs ms mx prof senor senora sr sra")
# What stands beside or in place of a name, and the words of which tiers' and files' names are made.
DESCRIPTIONS = TITLES | _words("""
actor actress admin adult age aged annotator anon anonymous anos ans arm asl assistant auslan author
auto automatic baby body boy brother brow brows bsl child clip coda coder comment comments
consultant csl daughter deaf deafblind default dgs dominant doof dove dsgs enfant experimenter eye
eyes face father female femme fluent friend gaze gehorlos gehorlose gehorloser girl gloss glosses
grandfather grandmother guest hand handed hands hard head hearing hombre homme horend husband
informant interpreter interview interviewee interviewer investigator isl jahre jsl kind ksl lady
language late learner left lh libras lis lsc lse lsf lsfb lsm lsq male man mannlich model moderator
mother mouth mouthing mujer mutter name names narrator native ngt none note notes nzsl ogs old older
other parent participant performer person pjm pupil researcher rh right rsl session sign signer
signs sister son sorda sordo sourd sourde speaker sprecher story student subject surda surdo take
taub teacher teilnehmer test tier transcriber translation translator unknown unspecified user
various vater vgt video vrouw weiblich wife woman year years younger
""")
PARTICLES = _words("bin binti da de del della den der di dos du el ibn la ten ter van von zu")
# After these in a listing comes a place, and after these in a sentence comes a noun.
PREPOSITIONS = _words("at aus born from in of uit")
ARTICLES = _words("""a an das dem den der des die ein eine einem einen einer el het il la le the un
una une""")
# A sentence that starts with a word and then one of these does not start with a name.
NOT_AFTER_A_NAME = ARTICLES | _words("""ago be he her him his i it me my of our she that their them
there these they this time us we you your""")
# Words somewhere, but names more often: in capitals, as a gloss, they are taken for names.
MOSTLY_NAMES = _words("""
alba bella ben bianca bjorn bruno claire clara dolores franco gloria hans hazel holly iris jasmine
julio leon lily liv marino max neri olivier pierre pilar rosa ruby salvador stella sten victoria
viola
""")
# Names that are everyday words too, so that only their context shows them to be names.
ORDINARY = MOSTLY_NAMES | _words("""
abril aime al alegre alma alt amber amor an ange angel apple april archer art ash august autumn bach
backer baker bakker ball bank banks bar barber bass bath bauer baum beach bean bear beau beer bell
belle bello berg berry best bianco bill bird bishop black blanc blanca blanche blanco block blue
blume boer bois bon bond book booth born bos boucher boulanger braun bravo bridge bridges bright
brook brooks brot brown brun buck bueno bull burn burns busch bush butcher butler call calle camp
campo campos can candy carpenter casa case castillo castle champ chance chase cherry chevalier chin
chip christian church cielo clay cliff close cloud coffee cold cook cope corn costa cotton couch
crane cross crow cruz crystal dag daisy dale dance dark dawn day dean dear deep diamond do does
domingo down drew drink driver duke dulce early east engel english ernst esperanza estrella fair
faith fall farmer fast fear felice feliz field fields fine finger fiore fisch fischer fish fisher
fleur flood flor flores flower flowers foot forest fort forte fortune foster fox frank free frei
freitag french frost fruh fuchs fuente funk gallo gardener gates gay gene german glass go gold
golden good grace graf grand grande grant grass gray greco green grey groen groot gros gross ground
grun guerra gut guy haan hahn hair hall ham happy hardy hase haus he heart heaven herbst herz high
hill hoch hold holiday holz home honey hood hook hope horn horse house hung hunt hunter ivy jade
jager january jardin jeune job jong joy judge july june jung just justice kaiser key king klein klug
knight koch kok konig koning kraft kuhn kurz lake lamb land lane lang lange large law le leeuw
lehrer leone licht lieb light line link lion little lobo lock long lord loup love low luck lucky
luna luz ma mai main major mann many mar march marche mark marks marsh mason master may mayo meister
melody mercy mesa mile miles mill mills money monk montag monte moon more moreno morgen morning moss
much my near neu new nice nieves night nine no noble noel noir noon north nurse ocean olive on page
pain painter paloma park parks pat patience paz peace pearl penny pepper perla petit piano pick pine
plant play pont pool pope porter post potter pound power powers prado pretty price priest prince
prudence queen quick rain ray read real recht red reed reich rey reyes rice rich rico ring rio rios
river rivers rob rock roi rojo root rose rosso rot roth rouge rubio rue rush russo sage salt sand
sandy santo santos sauer say schnell schon schwarz see sharp shepherd shine shore short sierra
silver simple sing singer sky small smart snow so sol sole soledad sommer sonntag soon south sparks
speed spring stack star stark steel stein stern still stone storm story street strong sturm sue
summer sun sunday sunny swan sweet swift tailor tall tan temple tiny to torre torres tower town tree
true valle valley van verde very violet vis visser vogel vos wait wald walk walker wall ward water
waters way weaver week weeks weiss well wells west white wild will wille win wind winter wise wit
wolf wolle wood woods work yard you young zwart
""")
