/**
 * Words that people use for one another when they talk about software tools. A line is a group. Words before `>` lead
 * to those after it but not back, which suits a loose or colloquial word. `_` joins a phrase of two words.
 */
export const SYNONYMS = `
create add new make insert
spin_up set_up establish initialize init provision register > create new start
generate produce build render
compose draft author > create write
delete remove drop erase destroy
rid discard wipe purge trash forget clear prune nuke throw_away clean_up eliminate > delete remove drop
update edit modify change patch alter
amend revise adjust tweak fix correct rewrite overwrite > update edit replace
replace substitute swap
get fetch retrieve obtain
grab pull_up bring load access give > get fetch read
read view open
show display see look inspect peek examine > get list read view
list enumerate
browse available every > list all
search find lookup look_up query
locate hunt seek discover look_for dig grep > search find
write save store persist
record jot note_down > save write add
send post publish submit
notify announce ping broadcast inform dm > send post message notification
reply respond answer response
move relocate transfer
rename > move name
copy duplicate clone fork
run execute invoke launch evaluate eval exec
start begin launch trigger kick_off
stop halt terminate kill end cancel abort interrupt
close quit exit shut dismiss
restart reboot reload refresh
wait sleep pause delay
check verify validate confirm test
convert transform translate
calculate compute calc
work_out figure_out solve determine > calculate
estimate predict forecast
count tally number_of how_many
sum total add_up plus addition
subtract minus difference
multiply product times
average mean avg
maximum max highest largest biggest
minimum min lowest smallest
aggregate group rollup pipeline
summarize summary digest overview recap
analyze analysis audit assess evaluate
compare comparison diff difference versus vs
sort order rank arrange
filter narrow
merge combine join
land integrate > merge
split divide separate
upload attach
download export dump
import ingest
extract parse scrape pull_out
crawl spider scrape
connect attach link
disconnect detach unlink
login log_in sign_in signin authenticate auth
logout log_out sign_out signout
enable activate turn_on switch_on
disable deactivate turn_off switch_off
toggle switch
set configure assign
configuration config settings preferences options
install setup
deploy release ship publish
undo revert rollback restore
approve accept review
reject decline deny
subscribe follow watch monitor track
schedule book reserve reservation booking
buy purchase order
pay payment charge
recommend suggest recommendation suggestion
select choose pick
compress zip gzip archive
decompress unzip extract
encrypt cipher encode
decrypt decode
emulate simulate mimic throttle
pretend fake spoof > emulate simulate
echo repeat
file document doc
folder directory dir
subfolder subdirectory > directory folder
tree hierarchy structure nested recursive
path location filename
content contents text body
metadata info information details properties attributes
size big large bytes
disk space > size storage
permission access privilege allowed permitted
image picture photo img pic
png jpg jpeg gif svg > image
video movie clip film
audio sound voice speech
music song track
media > image audio video
screenshot screen_shot screen_capture snapshot capture
picture photo > screenshot
spreadsheet excel xlsx sheet workbook worksheet csv
presentation slide powerpoint ppt pptx deck
docx > word document
markdown md
paragraph section block
title heading headline header
repository repo
codebase project > repository code
pull_request pr merge_request mr
issue ticket bug
defect problem complaint > issue error
commit revision changeset
history log changelog
history > commit
branch ref
comment remark feedback note
label tag
code source snippet
function method
script javascript js
library package module dependency framework sdk
documentation docs manual reference guide
version release
ci build workflow pipeline checks
ci passing failing green > status
status state health progress
error exception failure crash warning
log console output
debug troubleshoot diagnose
terminal shell command bash cli
process pid program
job task
todo task checklist
environment env
variable var
secret credential token password key
container docker pod
kubernetes k8s cluster
server host machine instance
background async asynchronous
subagent delegate agent
database db datastore
table collection
row record document entry item
column field attribute property
schema structure shape definition
index indices
sql > query database
statistics stats metrics
performance perf speed latency slow fast profile
slow bottleneck > explain trace
trace profile recording
memory heap ram leak
remember memorize recall knowledge fact > memory observation
entity node
relation relationship link edge connection association
browser chrome chromium firefox
page webpage tab
website site web webpage
internet online google > web search
url link address uri href
navigate go_to visit open goto browse
back previous backward return
forward next
click tap press hit
button checkbox > click element
hover mouse mouseover cursor pointer
type enter fill input
keyboard key keystroke shortcut hotkey
form field input
dropdown combobox menu > select option
drag drop
scroll swipe
dialog popup alert modal prompt confirm
resize viewport window dimensions
mobile phone tablet responsive > device emulate viewport resize
element dom node selector
accessibility a11y
network http request traffic xhr
api endpoint
cookie session
message msg chat text
email mail e_mail inbox gmail
channel room conversation
thread discussion conversation replies
reaction emoji react
thumbs upvote > reaction emoji
notification alert reminder
user member person people account
teammate colleague coworker employee someone everyone > user member
profile bio account
team group organization org workspace
contact address_book
customer client
calendar event meeting appointment agenda
time clock hour
date day today
timezone time_zone tz
current now latest
recent latest newest last
chart graph plot diagram visualization visualize
draw sketch illustrate > generate chart diagram
trend over_time timeline time_series
proportion percentage share ratio percent
proportion share slice breakdown > pie
distribution histogram frequency spread
correlation scatter
flowchart flow workflow process
mindmap mind_map brainstorm
map geographic geo
location place position
coordinates latitude longitude lat lon lng gps geocode
route directions navigation itinerary
nearby near closest nearest around
distance far
weather forecast temperature climate
rain snow sunny humidity wind > weather
flight airline plane airfare
train rail railway
hotel accommodation lodging
restaurant dining eatery
food meal dish recipe cook
car vehicle automobile
ride taxi cab
travel trip journey
news headline article
trending popular hot top
paper publication article research academic scholarly
citation bibliography reference cite
encyclopedia wiki wikipedia
price cost fee quote
stock share equity ticker
currency exchange_rate forex
crypto cryptocurrency bitcoin coin
invoice bill receipt
company business firm corporation
product item goods
shop store market
game match
language locale
meaning definition define
random dice
multiple many batch bulk several
`
