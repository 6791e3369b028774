<?php
// A maintenance script that gives a new wiki its users and pages.
require getenv('MW_INSTALL_PATH') . '/maintenance/Maintenance.php';

use MediaWiki\MediaWikiServices;

class Fill extends Maintenance {
    public function execute() {
        $services = MediaWikiServices::getInstance();
        $admin = User::newFromName('Admin');
        [$ada, $bob] = [User::createNew('Ada'), User::createNew('Bob')];
        foreach ([$admin, $ada] as $user) {
            $user->setEmail(strtolower($user->getName()) . '@club.test');
            $user->saveSettings();
        }
        $edits = [
            ['Tides', $admin, "High water is at noon.\n\n== Springs ==\nThey follow the full moon. See [[Knots]]."],
            ['Tides', $ada, "High water is at one.\n\n== Springs ==\nThey follow the new moon. See [[Knots]]."],
            ['Knots', $admin, "{| class=\"wikitable sortable\"\n! Knot !! Use\n|-\n| Reef || Sails\n|-\n| Bowline || Loops\n|}"],
            ['Moorings', $admin, 'There are twelve.'],
        ];
        foreach ($edits as [$name, $user, $text]) {
            $page = $services->getWikiPageFactory()->newFromTitle(Title::newFromText($name));
            $page->doUserEditContent(new WikitextContent($text), $user, '');
        }
        $services->getBlockUserFactory()->newBlockUser($bob, $admin, 'infinity')->placeBlockUnsafe();
        $services->getWatchlistManager()->addWatch($admin, Title::newFromText('Moorings'));
    }
}

$maintClass = Fill::class;
require RUN_MAINTENANCE_IF_MAIN;
