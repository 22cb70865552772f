import subprocess
import sys
from itertools import groupby

# Half of the writers stay open, as a console does. The others open the file for each roll, as a shell does.
WRITER = """
import sys, time
from wotcampaign import Campaign
path, writer = sys.argv[1], int(sys.argv[2])
campaign = Campaign.open(path)
print("ready", flush=True)
input()
for number in range(50):
    if writer % 2:
        campaign.close()
        campaign = Campaign.open(path)
    receipt = campaign.roll(("Jain", "Mara")[writer // 4], "Climbing", 30, note=f"{writer} {number}")
    print(receipt.moment.id, receipt.moment.note)
    time.sleep(0.005)
"""


def test_eight_processes_log_fifty_rolls_each(mist):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, mist.path, str(n)], **pipes) for n in range(8)]
    for writer in writers:
        assert writer.stdout.readline() == "ready\n"
    for writer in writers:
        print(file=writer.stdin, flush=True)
    confirmed = [line for writer in writers for line in writer.communicate()[0].splitlines()]

    assert [writer.returncode for writer in writers] == [0] * 8
    rolls = [moment for moment in mist.log() if moment.roll]
    assert sorted(f"{roll.id} {roll.note}" for roll in rolls) == sorted(confirmed)
    assert len({roll.note for roll in rolls}) == len(rolls) == 400
    assert len(list(groupby(roll.note[0] for roll in rolls))) > 8  # they did take turns
    assert [who["rolls"] for who in mist.stats().json()["characters"]] == [200, 200]
    assert mist.verify() == 404
